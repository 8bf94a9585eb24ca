"""What a walk does on reaching each member, for a block of films."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike

from recommender.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    blocks,
    only,
    row_numbers,
    row_sizes,
    rows_or_empty,
    sigmoid,
)

CACHE_CELLS = 150_000

Pace = Callable[[int], float]
"""How ready a walk is to stop at a similar film, on each step."""


def rising(step: int) -> float:
    """The paper's pace on step k, sigmoid(k/2)."""
    return float(sigmoid(step / 2))


def flat(step: int) -> float:
    return 1.0


@dataclass(frozen=True)
class Stops:
    """Tables of members × films. In the paper's symbols, for member v and film i:"""

    rated: Flags
    """Whether v rated i."""
    likeness: Floats
    """max_j sim(i,j), over v's films j."""
    mean: Floats
    """The mean of what a walk that stops at v returns: r(v,i), or else r(v,j) drawn in proportion to sim(i,j)."""
    square: Floats
    """The mean of its square."""

    def chance(self, pace: float) -> Floats:
        """The probability of stopping: 1 at a rater, else φ = `pace` · max_j sim(i,j)."""
        return np.maximum(pace * self.likeness, self.rated)

    def columns(self, at: Ints) -> Self:
        return type(self)(*(getattr(self, field.name).take(at, axis=1) for field in fields(self)))


class _Panel(NamedTuple):
    """Members with about as many ratings as each other, padded to the same number."""

    members: Ints
    films: Ints
    """Ratings × members. Padding is the film -1."""
    powers: Floats
    """Members × 3 × ratings: 1, the rating, and its square."""


class StopFinder:
    """Ratings laid out so that one pass over a panel, while it is in the cache, gives the maxima and all the sums."""

    def __init__(self, ratings: Sparse, width: int, precision: DTypeLike) -> None:
        """It works best on `width` films at a time."""
        self._shape, self._precision = ratings.shape, precision
        self._by_film = ratings.T.tocsr()
        films, stars = np.append(ratings.indices, -1), np.append(ratings.data, 0).astype(precision)
        self._panels = []
        for members, entries in _padded_rows(ratings, CACHE_CELLS // max(1, width)):
            given = stars.take(entries.T)
            self._panels.append(_Panel(members, films.take(entries), np.stack([given**0, given, given**2], axis=1)))

    def stops(self, films: Ints, similarity: Sparse, hidden_member: int | None = None) -> Stops:
        likeness, mean, square = (np.zeros((self._shape[0], len(films)), self._precision) for _ in range(3))
        slots, table = self._dense(similarity)
        for panel in self._panels if similarity.nnz else ():
            sims = table.take(slots.take(panel.films), axis=0)
            sums = np.empty((3, *sims.shape[1:]), table.dtype)
            np.matmul(panel.powers, sims.swapaxes(0, 1), out=sums.swapaxes(0, 1))
            sums[1:] /= sums[0] + np.finfo(table.dtype).tiny
            likeness[panel.members], mean[panel.members], square[panel.members] = sims.max(axis=0), sums[1], sums[2]

        direct = rows_or_empty(self._by_film, films)
        direct = only(direct, direct.indices != hidden_member)
        cells = direct.indices, row_numbers(direct)
        rated = np.zeros(mean.shape, bool)
        rated[cells], mean[cells], square[cells] = True, direct.data, direct.data**2
        return Stops(rated, likeness, mean, square)

    def _dense(self, similarity: Sparse) -> tuple[Ints, Floats]:
        """The similarities with a row for each film that has any, and each film's row. The rest share a row of 0."""
        is_alike = np.zeros(max(self._shape[1], similarity.shape[1]) + 1, bool)
        is_alike[similarity.indices] = True
        alike, slots = np.flatnonzero(is_alike), np.zeros(len(is_alike), np.intp)
        slots[alike] = np.arange(1, len(alike) + 1)
        table = np.zeros((len(alike) + 1, similarity.shape[0]), self._precision)
        table.put(slots.take(similarity.indices) * table.shape[1] + row_numbers(similarity), similarity.data)
        return slots, table


def find_stops(ratings: Sparse, films: Ints, similarity: Sparse, hidden_member: int | None = None) -> Stops:
    """The stops for distinct `films`, given their rows of the similarity matrix.

    For `hidden_member`, each film is treated as not yet rated. The tables have the precision of `similarity`.
    """
    useful = only(ratings, np.isin(ratings.indices, np.append(similarity.indices, films), kind="table"))
    return StopFinder(useful, len(films), similarity.dtype).stops(films, similarity, hidden_member)


def _padded_rows(matrix: Sparse, budget: int) -> Iterator[tuple[Ints, Ints]]:
    """Rows of similar length, about `budget` entries at a time, and a column for each: its entries, padded with -1."""
    sizes, shorter = row_sizes(matrix), 0
    rows = np.flatnonzero(sizes)
    while len(rows):
        length = shorter + 2 + shorter // 4
        fits = sizes[rows] <= length
        group, rows, offsets = rows[fits], rows[~fits], np.arange(length)[:, None]
        entries = np.where(offsets < sizes[group], matrix.indptr[group] + offsets, -1)
        yield from ((group[block], entries[:, block]) for block in blocks(len(group), budget // length))
        shorter = length
