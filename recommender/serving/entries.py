"""Ratings and links as a site hands them over."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Ints, Sparse, positions, sparse, widened

ENTRY = np.dtype([("source", "<i4"), ("target", "<i4"), ("value", "<f4")])
Entries: TypeAlias = NDArray[np.void]
"""Ratings (member, film, stars) or links (truster, trusted, weight), of the type `ENTRY`."""


def matrix_of(entries: Entries, shape: tuple[int, int]) -> Sparse:
    return sparse(entries["source"], entries["target"], entries["value"], shape)


@dataclass(frozen=True)
class Recent:
    """Everything of the members who have changed since a snapshot, to be read in place of its rows."""

    members: Ints
    entries: Entries

    def rows(self, stored: Sparse, members: Ints) -> Sparse:
        """The present rows of distinct `members`. The last row of `stored` is empty."""
        last = stored.shape[0] - 1
        old = stored[np.where(positions(members, self.members) >= 0, last, np.minimum(members, last))]
        at = positions(self.entries["source"], members)
        new = self.entries[at >= 0]
        old = widened(old, int(new["target"].max(initial=0)) + 1)
        return old + sparse(at[at >= 0], new["target"], new["value"], old.shape) if len(new) else old
