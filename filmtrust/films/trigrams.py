"""Names by their runs of three letters, from the best known. A search stops as soon as it has enough of them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from filmtrust.core.bulk import batches
from recommender.arrays import Ints, Sparse, row_sizes

ALPHABET = b" abcdefghijklmnopqrstuvwxyz0123456789"
SIZE = len(ALPHABET)
_NUMBERED = bytes.maketrans(ALPHABET, bytes(range(SIZE)))
FIRST_LOOK = 1000
MOST_TRIGRAMS = 20
"""A near miss is judged by so many of its rarest."""


class Trigrams(NamedTuple):
    """Names go by their rank, which is the order in which they were given."""

    ids: Ints
    letters: NDArray[np.uint8]
    ends: Ints
    """Where each name's letters end, after a 0."""
    ranks: Ints
    """For each trigram in turn, the names that have it."""
    starts: Ints

    @classmethod
    def of(cls, names: Iterable[tuple[int, str]]) -> Self:
        """From at least one id and folded key."""
        ids, texts, lengths = [], [], []
        for batch in batches(names):
            numbers, keys = zip(*batch, strict=True)
            ids.append(np.array(numbers))
            texts.append("".join(keys).encode())
            lengths.append(np.array(list(map(len, keys)), np.int32))
        # Counting first lets each batch go straight to its place, in a third of the memory that joining them takes.
        counts = sum(row_sizes(table) for table in map(_by_trigram, texts, lengths))
        starts = np.append(0, np.cumsum(counts))
        ranks, free, first = np.empty(starts[-1], np.int32), starts[:-1].copy(), 0
        for table in map(_by_trigram, texts, lengths):
            ranks[np.repeat(free - table.indptr[:-1], row_sizes(table)) + np.arange(table.nnz)] = first + table.indices
            free, first = free + row_sizes(table), first + table.shape[1]
        letters, ends = np.frombuffer(b"".join(texts), np.uint8), np.concatenate([[0], *lengths]).cumsum()
        return cls(np.concatenate(ids), letters, ends, ranks, starts)

    def containing(self, parts: Sequence[str], most: int) -> list[int]:
        """The ids of the first names that have all the parts, which are of three letters or more."""
        names = (name for ranks in self._having_all(parts) for name in self._names(ranks))
        return list(islice((pk for pk, key in names if all(map(key.__contains__, parts))), most))

    def beginning(self, start: str, most: int) -> list[int]:
        """The ids of the first names that begin so, among the first that have a word which does."""
        if len(start) > 2:
            lists = self._lists([start])[:1]
        else:
            lists = self._lists([start + chr(letter) for letter in ALPHABET])
        ranks = np.unique(np.concatenate([ranks[:FIRST_LOOK] for ranks in lists]))[:FIRST_LOOK]
        return list(islice((pk for pk, key in self._names(ranks) if key.startswith(start)), most))

    def resembling(self, spellings: Sequence[str], most: int) -> dict[int, str]:
        """The names that have most of the spellings' trigrams, by id."""
        shared, half = np.zeros(len(self.ids), np.uint8), len(self.ids) // 2
        for ranks in self._lists(spellings)[:MOST_TRIGRAMS]:
            if len(ranks) <= half:
                np.add.at(shared, ranks, np.uint8(1))
        found: dict[int, str] = {}
        for count in range(shared.max(), 0, -1):
            found.update(self._names(np.flatnonzero(shared == count)[: most - len(found)]))
            if len(found) == most:
                break
        return found

    def _names(self, ranks: Ints) -> Iterator[tuple[int, str]]:
        letters, places = self.letters.data, np.column_stack([self.ids[ranks], self.ends[ranks], self.ends[ranks + 1]])
        return ((pk, str(letters[start:end], "ascii")) for pk, start, end in places.tolist())

    def _having_all(self, parts: Sequence[str]) -> Iterator[Ints]:
        """In order, a few at a time."""
        (rarest, *others), start = self._lists(parts), 0
        while len(ranks := rarest[start : (start := 4 * start + FIRST_LOOK)]):
            for other in others:
                ranks = ranks[other.take(other.searchsorted(ranks), mode="clip") == ranks]
            yield from np.array_split(ranks, len(ranks) // 200 + 1)

    def _lists(self, texts: Sequence[str]) -> list[Ints]:
        """The ranks for each of their trigrams, from the rarest."""
        codes = {code for text in texts for code in _codes(text.encode()).tolist()}
        return sorted((self.ranks[self.starts[code] : self.starts[code + 1]] for code in sorted(codes)), key=len)


def _by_trigram(text: bytes, lengths: Ints) -> Sparse:
    """Trigrams × some names, from their letters end to end."""
    names = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    within = names[:-2] == names[2:]
    return csr_array((np.ones(within.sum(), bool), (_codes(text)[within], names[2:][within])), (SIZE**3, len(lengths)))


def _codes(text: bytes) -> Ints:
    letters = np.frombuffer(text.translate(_NUMBERED), np.uint8).astype(np.int32)
    codes: Ints = (letters[:-2] * SIZE + letters[1:-1]) * SIZE + letters[2:]
    return codes
