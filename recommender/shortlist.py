"""Which films are worth ranking for a member."""

import numpy as np

from recommender.arrays import (
    Ints,
    Sparse,
    blocks,
    greatest,
    heads_of,
    pattern,
    row_sizes,
    rows_or_empty,
    without,
)
from recommender.data import Dataset

RANK_ALL_UP_TO = 20_000_000
"""Members × films. On larger data, ranking every film for everyone would take hours."""
LENGTH = 100
BLOCK_PAIRS = 5_000_000


class Shortlist:
    """Every film that the member has not rated. On large data, those that their friends and everyone rate most."""

    def __init__(self, data: Dataset, top: int) -> None:
        self.top = top
        self._rated, self._friends = pattern(data.ratings), pattern(data.trust)
        self.raters = np.bincount(data.ratings.indices, minlength=len(data.films))
        self._popular = np.argsort(-self.raters, kind="stable")[: np.count_nonzero(self.raters)]
        is_small = len(data.members) * len(self._popular) <= RANK_ALL_UP_TO
        self.length = len(self._popular) if is_small else max(LENGTH, top)

    def blocks(self, members: int) -> list[slice]:
        return list(blocks(members, BLOCK_PAIRS // max(1, self.length)))

    def of(self, members: Ints) -> Sparse:
        """`members` × films, with an entry for each candidate. An unknown member is -1."""
        rated = rows_or_empty(self._rated, members)
        popular = heads_of(self._popular, row_sizes(rated) + self.length, rated.shape[1])
        of_friends = greatest(without(rows_or_empty(self._friends, members) @ self._rated, rated), self.length)
        return without(popular + of_friends, rated)
