"""What a walk does on reaching each member, for a block of films."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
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
SCATTER_COST = 25
"""Adding to a scattered cell takes about as long as reading this many cells of a panel."""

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

    def chance(self, pace: float, members: Ints | slice) -> Floats:
        """The probability of stopping: 1 at a rater, else φ = `pace` · max_j sim(i,j)."""
        return np.maximum(pace * self.likeness[members], self.rated[members])

    def columns(self, at: Ints) -> Self:
        if np.array_equal(at, np.arange(self.rated.shape[1])):
            return self
        return type(self)(*(getattr(self, field.name).take(at, axis=1) for field in fields(self)))


class _Panel(NamedTuple):
    """Members with about as many ratings as each other, padded to the same number."""

    rows: slice
    """Where they stand, among the members of all panels."""
    films: Ints
    """Ratings × members. Padding is the film -1."""
    powers: Floats
    """Members × 3 × ratings: 1, the rating, and its square."""


class StopFinder:
    def __init__(self, ratings: Sparse, width: int, precision: DTypeLike) -> None:
        """It works best on `width` films at a time."""
        self._ratings, self._width, self._precision = ratings, width, np.dtype(precision)
        self._by_film = ratings.T.tocsr()

    def stops(self, films: Ints, similarity: Sparse, hidden_member: int | None = None) -> Stops:
        """As `find_stops`."""
        visits = row_sizes(self._by_film).take(similarity.indices, mode="clip").sum() if self._ratings.nnz else 0
        is_sparse = visits * SCATTER_COST <= self._ratings.nnz * len(films)
        likeness, mean, square = (self._from_raters if is_sparse else self._from_panels)(similarity)
        direct = rows_or_empty(self._by_film, films)
        direct = only(direct, direct.indices != hidden_member)
        cells = direct.indices, row_numbers(direct)
        rated = np.zeros(mean.shape, bool)
        rated[cells], mean[cells], square[cells] = True, direct.data, direct.data**2
        return Stops(rated, likeness, mean, square)

    def _from_raters(self, similarity: Sparse) -> Floats:
        """Likeness, mean and square, by visiting the raters of each similar film. It suits films like few others."""
        raters, width = rows_or_empty(self._by_film, similarity.indices), similarity.shape[0]
        cells = raters.indices.astype(np.intp) * width + np.repeat(row_numbers(similarity), row_sizes(raters))
        sims = np.repeat(similarity.data.astype(self._precision), row_sizes(raters))
        stars = raters.data.astype(self._precision)
        found = np.zeros((3, self._ratings.shape[0] * width), self._precision)
        for sums, terms in zip(found, (sims, sims * stars, sims * stars**2), strict=True):
            np.add.at(sums, cells, terms)
        _divide_by_first(found)
        found[0] = 0
        np.maximum.at(found[0], cells, sims)
        return found.reshape(3, self._ratings.shape[0], width)

    def _from_panels(self, similarity: Sparse) -> Floats:
        """The same, by one pass over all ratings, which takes each panel's sums and maxima while it is in the cache."""
        (panels, rows), (slots, table) = self._panels, self._dense(similarity)
        found = np.empty((3, len(rows) + 1, table.shape[1]), self._precision)
        found[:, 0] = 0
        for panel in panels:
            sims, sums = table.take(slots.take(panel.films), axis=0), found[:, panel.rows]
            np.matmul(panel.powers, sims.swapaxes(0, 1), out=sums.swapaxes(0, 1))
            _divide_by_first(sums)
            sims.max(axis=0, out=sums[0])
        return found.take(rows, axis=1)

    @cached_property
    def _panels(self) -> tuple[list[_Panel], Ints]:
        """The panels, and each member's row among them. Those with no ratings share row 0."""
        ratings, panels, start = self._ratings, [], 1
        films, stars = np.append(ratings.indices, -1), np.append(ratings.data, 0).astype(self._precision)
        rows = np.zeros(ratings.shape[0], np.intp)
        for members, entries in _padded_rows(ratings, CACHE_CELLS // self._width):
            given, span = stars.take(entries.T), slice(start, start := start + len(members))
            rows[members] = np.arange(span.start, span.stop)
            panels.append(_Panel(span, films.take(entries), np.stack([given**0, given, given**2], axis=1)))
        return panels, rows

    def _dense(self, similarity: Sparse) -> tuple[Ints, Floats]:
        """The similarities with a row for each film that has any, and each film's row. The rest share a row of 0."""
        is_alike = np.zeros(max(self._ratings.shape[1], similarity.shape[1]) + 1, bool)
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


def _divide_by_first(sums: Floats) -> None:
    """Turns weighted sums into means, in place. Where the weights sum to 0, so do the others."""
    sums[0] += np.finfo(sums.dtype).tiny
    sums[1:] /= sums[0]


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
