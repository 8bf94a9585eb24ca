"""What a walk does on reaching each member, for a block of films."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    blocks,
    only,
    positions,
    ratio,
    row_numbers,
    row_sizes,
    sigmoid,
    with_values,
)

CACHE_CELLS = 100_000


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

    def chance(self, step: int) -> Floats:
        """The probability of stopping on step k: 1 at a rater, else φ = sigmoid(k/2) · max_j sim(i,j)."""
        return np.maximum(float(sigmoid(step / 2)) * self.likeness, self.rated)

    def columns(self, at: Ints) -> Self:
        return type(self)(*(getattr(self, field.name)[:, at] for field in fields(self)))


def find_stops(ratings: Sparse, films: Ints, similarity: Sparse, hidden_member: int | None = None) -> Stops:
    """The stops for distinct `films`, given their rows of the similarity matrix.

    For `hidden_member`, each film is treated as not yet rated. The tables have the precision of `similarity`.
    """
    alike = np.flatnonzero(np.bincount(similarity.indices))
    table = np.zeros((len(alike) + 1, len(films)), similarity.dtype)  # the last row stays 0, as padding
    table[positions(similarity.indices, alike), row_numbers(similarity)] = similarity.data
    slot = positions(ratings.indices, alike)
    useful = only(ratings, slot >= 0)
    stars = useful.data.astype(table.dtype, copy=False)
    useful = csr_array((stars, slot[slot >= 0], useful.indptr), shape=(ratings.shape[0], len(table)))

    share = ratio(np.ones(1, table.dtype), with_values(useful, np.ones_like(stars)) @ table)
    mean = (useful @ table) * share
    square = (with_values(useful, stars**2) @ table) * share

    column, member = positions(ratings.indices, films), row_numbers(ratings)
    direct = np.flatnonzero((column >= 0) & (member != hidden_member))
    cells = member[direct], column[direct]
    rated = np.zeros(mean.shape, bool)
    rated[cells], mean[cells], square[cells] = True, ratings.data[direct], ratings.data[direct] ** 2
    return Stops(rated, _row_maxima(useful, table), mean, square)


def _row_maxima(pattern: Sparse, table: Floats) -> Floats:
    """Like `pattern @ table`, with a maximum in place of the sum. Rows of similar length are padded to go together."""
    maxima = np.zeros((pattern.shape[0], table.shape[1]), table.dtype)
    sizes = row_sizes(pattern)
    columns = np.append(pattern.indices, len(table) - 1)
    shorter = 0
    while shorter < sizes.max(initial=0):
        length = shorter + 1 + shorter // 2
        rows = np.flatnonzero((sizes > shorter) & (sizes <= length))
        offsets = np.arange(length)[:, None]
        padded = columns[np.where(offsets < sizes[rows], pattern.indptr[rows] + offsets, -1)]
        for block in blocks(len(rows), CACHE_CELLS // (length * table.shape[1])):
            maxima[rows[block]] = table.take(padded[:, block], axis=0).max(axis=0)
        shorter = length
    return maxima
