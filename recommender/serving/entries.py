"""Ratings and links as a site hands them over."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Ints, Sparse, lookup, positions, row_numbers, sparse, widened

ENTRY = np.dtype([("source", "<i4"), ("target", "<i4"), ("value", "<f4")])
Entries: TypeAlias = NDArray[np.void]
"""Ratings (member, film, stars) or links (truster, trusted, weight), of the type `ENTRY`."""

MOST_PER_RATER = 3000


def matrix_of(entries: Entries, shape: tuple[int, int]) -> Sparse:
    return sparse(entries["source"], entries["target"], entries["value"], shape)


def sample_of_raters(raters: Ints, films: Ints, stars: Floats, most: int) -> Entries:
    """Up to `most` ratings: all those of some raters, drawn at random and numbered from 0.

    Comparing films costs the square of each rater's ratings, so anyone with over `MOST_PER_RATER` is left out.
    """
    names, counts = np.unique(raters, return_counts=True)
    drawn = np.random.default_rng(0).permutation(np.flatnonzero(counts <= MOST_PER_RATER))
    chosen = np.sort(names[drawn[np.cumsum(counts[drawn]) <= most]])
    kept = np.isin(raters, chosen)
    shape = len(chosen), int(films.max(initial=0)) + 1
    matrix = sparse(lookup(raters[kept], chosen), films[kept], stars[kept], shape)
    ratings = np.empty(matrix.nnz, ENTRY)
    ratings["source"], ratings["target"], ratings["value"] = row_numbers(matrix), matrix.indices, matrix.data
    return ratings


def renumbered(ratings: Entries, numbers: Ints) -> Entries:
    """With other numbers for the films."""
    twin = ratings.copy()
    twin["target"] = numbers
    return twin


@dataclass(frozen=True)
class Recent:
    """Everything of the members who have changed since a snapshot, to be read in place of its rows."""

    members: Ints
    entries: Entries

    def rows(self, stored: Sparse, members: Ints) -> Sparse:
        """The present rows of distinct `members`. The last row of `stored` is empty."""
        last, is_recent = stored.shape[0] - 1, positions(members, self.members) >= 0
        if not is_recent.any():
            return stored[np.minimum(members, last)]
        at = positions(self.entries["source"], members)
        new = self.entries[at >= 0]
        shape = len(members), max(stored.shape[1], int(new["target"].max(initial=0)) + 1)
        recent = sparse(at[at >= 0], new["target"], new["value"], shape)
        if is_recent.all():
            return recent
        return widened(stored[np.where(is_recent, last, np.minimum(members, last))], shape[1]) + recent
