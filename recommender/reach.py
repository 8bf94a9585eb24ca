"""Who lies how many steps of trust away, for 64 members at once: each has one bit of a word."""

from collections.abc import Iterator

import numpy as np

from recommender.arrays import Flags, Ints, Sparse, entries_of, row_sizes

SOURCES = 64


class Reach:
    def __init__(self, trust: Sparse, distrust: Sparse) -> None:
        self._trust, self._distrust = trust, distrust
        inward = trust.T.tocsr()
        self._trusted = np.flatnonzero(row_sizes(inward))
        self._trusters, self._starts = inward.indices.astype(np.intp), inward.indptr[self._trusted]

    def rings(self, sources: Ints) -> Iterator[Ints]:
        """For distance 1, 2, and so on, a word per member, with bit n set if they lie that far from `sources[n]`.

        No path enters someone whom its source distrusts.
        """
        bits = np.uint64(1) << np.arange(len(sources), dtype=np.uint64)
        ring = np.zeros(self._trust.shape[0], np.uint64)
        ring[sources] = bits
        seen = ring.copy()
        source, distrusted, _ = entries_of(self._distrust, sources)
        np.bitwise_or.at(seen, distrusted, bits[source])
        while (ring := self._step(ring) & ~seen).any():
            seen |= ring
            yield ring

    def _step(self, ring: Ints) -> Ints:
        """Follows the links out of a small ring, and for a large one looks at the links into everyone."""
        reached, members = np.zeros_like(ring), np.flatnonzero(ring)
        if row_sizes(self._trust)[members].sum() <= self._trust.nnz // 8:
            tail, heads, _ = entries_of(self._trust, members)
            np.bitwise_or.at(reached, heads, ring[members][tail])
        else:
            reached[self._trusted] = np.bitwise_or.reduceat(ring.take(self._trusters), self._starts)
        return reached


def unpacked(words: Ints, sources: int) -> Flags:
    """Words × sources: whether each source's bit is set."""
    octets = words.astype("<u8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=sources, bitorder="little").view(bool)
