"""Compares rows of a sparse matrix on the columns that they share: members on films, or films on members."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    entries_of,
    only,
    positions,
    ratio,
    row_numbers,
    row_sizes,
    rows_or_empty,
    with_values,
)
from recommender.pairs import Block, for_blocks, width_for

NOISE = 1e-9


@dataclass(frozen=True)
class Overlap:
    """For a grid of pairs of rows, each column that a pair shares, and their two values there."""

    shape: tuple[int, ...]
    cells: Ints
    """Which pair each shared column belongs to, as a flat position in the grid."""
    mine: Floats
    theirs: Floats

    def sum(self, values: Floats | None = None) -> Floats:
        """Each pair's sum of `values`, or how many columns it shares."""
        return np.bincount(self.cells, values, prod(self.shape)).reshape(self.shape)

    def cosine(self) -> Floats:
        """Σ xy / sqrt(Σ x² · Σ y²), or 0 if the divisor is 0. On deviations, it is Pearson's correlation."""
        products, cosine = self.sum(self.mine * self.theirs), np.zeros(self.shape)
        at = np.flatnonzero(products != 0)
        found = products.take(at) / np.sqrt(self.sum(self.mine**2).take(at) * self.sum(self.theirs**2).take(at))
        cosine.put(at, found * (np.abs(found) > NOISE))
        return cosine

    def largest_gap(self) -> Floats:
        """max |x - y|, or NaN for a pair that shares nothing."""
        largest = np.full(self.shape, -1.0)
        np.maximum.at(largest.ravel(), self.cells, np.abs(self.mine - self.theirs))
        return np.where(largest < 0, np.nan, largest)


class Overlaps:
    def __init__(self, matrix: Sparse, among: Flags | None = None) -> None:
        """If `among` marks some rows, the others share nothing with any row that they are compared to."""
        others = matrix if among is None else only(matrix, among[row_numbers(matrix)])
        self._by_row, self._by_column = matrix, others.T.tocsr()

    def between(self, rows: Ints, others: Ints) -> Overlap:
        """The grid `others` × `rows`. Its cost grows with the entries of `rows`, so let these be the few."""
        row, columns, mine = entries_of(self._by_row, rows)
        entry, other, theirs = entries_of(self._by_column, columns)
        other = positions(other, others)
        kept = np.flatnonzero(other >= 0)
        entry = entry[kept]
        return Overlap((len(others), len(rows)), other[kept] * len(rows) + row[entry], mine[entry], theirs[kept])

    def around(self, rows: Ints) -> tuple[Sparse, Overlap]:
        """`rows` against all rows, as a matrix with an entry for each shared column, and a grid of those entries.

        One of a pair's entries stands for it, and the others share nothing.
        """
        own = rows_or_empty(self._by_row, rows)
        row, shared = row_numbers(own).astype(np.intp), self._by_column[own.indices]
        sizes, count = row_sizes(shared), self._by_row.shape[0]
        pairs = np.repeat(row * count, sizes) + shared.indices
        stands_for = np.empty(len(rows) * count, np.int32)  # read only where it is written
        stands_for[pairs] = np.arange(len(pairs), dtype=np.int32)
        starts = shared.indptr[own.indptr]
        entries = csr_array((shared.data, shared.indices, starts), shape=(len(rows), count))
        return entries, Overlap(
            pairs.shape, stands_for.take(pairs).astype(np.intp), np.repeat(own.data, sizes), shared.data
        )

    def of_pairs(self, measure: Callable[[Overlap], Floats], rows: Ints, others: Ints) -> Floats:
        """A measure of each row against the other at the same position. It is NaN where either is -1."""

        def measured(block: Block) -> Floats:
            return measure(self.between(block.subjects, block.objects))[..., block.object, block.subject]

        nothing = np.empty(0, np.int32)
        shape = measure(self.between(nothing, nothing)).shape[:-2]
        return for_blocks(measured, rows, others, width_for(self._by_row.shape[0]), "Comparing", shape)


def member_means(ratings: Sparse) -> Floats:
    """Everyone's mean stands in for that of a member with no ratings."""
    sums = np.bincount(row_numbers(ratings), ratings.data, ratings.shape[0])
    return ratio(sums, row_sizes(ratings), ratings.data.mean() if ratings.nnz else 0)


def deviations(ratings: Sparse) -> Sparse:
    """Each rating less its member's mean."""
    values = ratings.data - member_means(ratings)[row_numbers(ratings)]
    values[np.abs(values) < NOISE * np.abs(ratings.data).max(initial=0)] = 0  # rounding would correlate perfectly
    return with_values(ratings, values)
