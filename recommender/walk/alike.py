"""What each member's ratings of similar films say about a film."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from recommender.arrays import Floats, Ints, Sparse, blocks, row_numbers, row_sizes, rows_or_empty

PANEL_CELLS = 150_000
FEW_CELLS = 100_000
SCATTER_COST = 25
"""Adding to a scattered cell takes about as long as reading this many cells of a panel."""


class _Panel(NamedTuple):
    """Members with about as many ratings as each other, padded to the same number."""

    rows: slice
    """Where they stand, among the members of all panels."""
    films: Ints
    """Ratings × members. Padding is the film -1."""
    powers: Floats
    """Members × 3 × ratings: 1, the rating, and its square."""


class AlikeRatings:
    def __init__(self, ratings: Sparse, width: int, precision: DTypeLike) -> None:
        """It works best on `width` films at a time."""
        self._ratings, self._width, self._precision = ratings, width, np.dtype(precision)

    @cached_property
    def by_film(self) -> Sparse:
        return self._ratings.T.tocsr()

    def tables(self, similarity: Sparse) -> Floats:
        """3 × members × the rows of `similarity`.

        Over a member's films: the greatest similarity, then the means of their ratings and of the squares, weighted
        by similarity. All three are 0 for a member with no similar film.
        """
        if self._ratings.nnz * similarity.shape[0] <= FEW_CELLS:
            return self._from_rows(similarity)
        visits = np.append(row_sizes(self.by_film), 0).take(similarity.indices, mode="clip").sum()
        is_sparse = visits * SCATTER_COST <= self._ratings.nnz * similarity.shape[0]
        return self._from_raters(similarity) if is_sparse else self._from_panels(similarity)

    def _from_rows(self, similarity: Sparse) -> Floats:
        """Reads every rating against every film, with nothing to set up. It suits few of either."""
        ratings, (slots, table) = self._ratings, self._dense(similarity)
        found, raters = (
            np.zeros((3, ratings.shape[0], table.shape[1]), self._precision),
            np.flatnonzero(row_sizes(ratings)),
        )
        sims, stars = table.T.take(slots.take(ratings.indices), axis=1), ratings.data.astype(self._precision)
        starts = ratings.indptr[raters]
        for sums, terms in zip(found, (sims, sims * stars, sims * stars**2), strict=True):
            sums[raters] = np.add.reduceat(terms, starts, axis=1).T
        _divide_by_first(found)
        found[0, raters] = np.maximum.reduceat(sims, starts, axis=1).T
        found[0, row_sizes(ratings) == 0] = 0
        return found

    def _from_raters(self, similarity: Sparse) -> Floats:
        """Visits the raters of each similar film. It suits films like few others."""
        raters, width = rows_or_empty(self.by_film, similarity.indices), similarity.shape[0]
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
        """Passes over all ratings once, and takes each panel's sums and maxima while it is in the cache."""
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
        for members, entries in _padded_rows(ratings, PANEL_CELLS // self._width):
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
