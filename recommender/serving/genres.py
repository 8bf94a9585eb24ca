"""Levels that a member has given friends for single genres."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Ints, positions, ratio

GENRE_LEVEL = np.dtype([("friend", "<i4"), ("genre", "<u4"), ("level", "<f4")])
"""`genre` is its bit in a film's label. A negative level is distrust."""


@dataclass(frozen=True)
class GenreTrust:
    """For a film, a friend's level is the mean of those set for its genres. Distrust in any of them prevails."""

    entries: NDArray[np.void]

    def __bool__(self) -> bool:
        return bool(len(self.entries))

    @cached_property
    def friends(self) -> Ints:
        return np.unique(self.entries["friend"])

    def among(self, members: Ints) -> Self:
        return type(self)(self.entries[positions(self.entries["friend"], members) >= 0])

    def barred(self, members: Ints) -> Ints:
        """For each of `members`, who include all `friends`, the genres in which they are distrusted."""
        genres, distrust = np.zeros(len(members), np.uint32), self.entries[self.entries["level"] < 0]
        np.bitwise_or.at(genres, positions(distrust["friend"], members), distrust["genre"])
        return genres

    def levels(self, genres: Ints) -> tuple[Floats, Ints]:
        """Kinds of film × `friends`, and the kind of each film. It is NaN where the overall level stands."""
        kinds, kind = np.unique(genres & np.bitwise_or.reduce(self.entries["genre"]), return_inverse=True)
        row, at = np.nonzero(kinds[:, None] & self.entries["genre"])
        cells, shape = (row, positions(self.entries["friend"], self.friends)[at]), (len(kinds), len(self.friends))
        total, count, least = np.zeros((3, *shape), np.float32)
        np.add.at(total, cells, self.entries["level"][at])
        np.add.at(count, cells, 1)
        np.minimum.at(least, cells, self.entries["level"][at])
        return np.where(least < 0, least, ratio(total, count, np.nan)), kind


NO_GENRE_TRUST = GenreTrust(np.empty(0, GENRE_LEVEL))
