"""Ratings and trust as sparse matrices, with one map from ids to row and column numbers."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import Any, NamedTuple, Self

import numpy as np

from recommender.arrays import Floats, Ints, Sparse, only, row_of, sparse, with_values
from recommender.errors import InputError


class Rows(NamedTuple):
    """Three columns: (member, film, rating) or (truster, trusted, value)."""

    sources: Sequence[Hashable]
    targets: Sequence[Hashable]
    values: Sequence[float] | Floats

    @classmethod
    def of(cls, rows: Iterable[tuple[Hashable, Hashable, float]]) -> Self:
        return cls(*(list(zip(*rows, strict=True)) or [(), (), ()]))


class Index:
    """Numbers ids from 0, in the order in which they first appear."""

    def __init__(self, ids: Iterable[Hashable]) -> None:
        self.ids: list[Any] = list(dict.fromkeys(ids))
        self._numbers = dict(zip(self.ids, range(len(self.ids)), strict=True))

    def __len__(self) -> int:
        return len(self.ids)

    def numbers(self, ids: Collection[Hashable]) -> Ints:
        """The number of each id, or -1 for an unknown one."""
        return np.fromiter(map(self._numbers.get, ids, repeat(-1)), np.int32, len(ids))


class Scale(NamedTuple):
    low: float
    high: float

    @property
    def liked_from(self) -> float:
        """A rating in the top quarter of the scale is a like."""
        return self.high - (self.high - self.low) / 4

    def confidence(self, variance: Floats) -> Floats:
        """1 where ratings agree, and 0 where they are split between the ends of the scale."""
        widest = (self.high - self.low) ** 2 / 4 or 1.0
        return np.clip(1 - variance / widest, 0, 1)


@dataclass(frozen=True)
class Dataset:
    members: Index
    films: Index
    ratings: Sparse
    """Members × films. A stored 0 is a rating."""
    links: Sparse
    """Members × members, every stated value. A negative one is distrust."""
    scale: Scale

    @classmethod
    def from_rows(
        cls, ratings: Rows | None = None, trust: Rows | None = None, scale: tuple[float, float] | None = None
    ) -> Self:
        """Keeps the last of repeated rows and drops links to oneself.

        The scale runs from the lowest rating to the highest, unless it is given.
        """
        ratings, trust = ratings or Rows.of([]), trust or Rows.of([])
        members = Index(chain(ratings.sources, trust.sources, trust.targets))
        films = Index(ratings.targets)
        stars = _matrix(ratings, members, films, "rating")
        links = _matrix(trust, members, members, "trust value")
        return cls(members, films, stars, only(links, links.tocoo().row != links.indices), _scale(stars.data, scale))

    @cached_property
    def trust(self) -> Sparse:
        """The positive links: the only ones that a path can follow."""
        return only(self.links, self.links.data > 0)

    @cached_property
    def distrust(self) -> Sparse:
        return only(self.links, self.links.data < 0)

    @cached_property
    def states_levels(self) -> bool:
        """False where all trust links have the same value."""
        return bool(self.trust.nnz and self.trust.data.min() < self.trust.data.max())

    @cached_property
    def unit_trust(self) -> Sparse:
        """Trust on 0-1. It is given on 0-1 if no value exceeds 1, else on 1-10. Links that state no level are 1."""
        values = self.trust.data
        if not self.states_levels:
            return with_values(self.trust, np.ones(len(values)))
        return with_values(self.trust, values if values.max() <= 1 else values / max(10, values.max()))

    @cached_property
    def stated_trust(self) -> Sparse:
        """`unit_trust`, or no links at all where they state no level."""
        return only(self.unit_trust, np.full(self.trust.nnz, self.states_levels))

    def distrusted_by(self, member: int) -> Ints:
        return row_of(self.distrust, member)[0]


def _matrix(rows: Rows, sources: Index, targets: Index, what: str) -> Sparse:
    values = np.asarray(rows.values, np.float64)
    if not len(rows.sources) == len(rows.targets) == len(values):
        raise InputError(f"The three columns of {what}s differ in length.")
    if not np.isfinite(values).all():
        raise InputError(f"Every {what} must be a finite number.")
    return sparse(sources.numbers(rows.sources), targets.numbers(rows.targets), values, (len(sources), len(targets)))


def _scale(ratings: Floats, stated: tuple[float, float] | None) -> Scale:
    seen = Scale(float(ratings.min()), float(ratings.max())) if len(ratings) else None
    if stated is None:
        return seen or Scale(0, 1)
    low, high = stated
    if not -np.inf < low < high < np.inf:
        raise InputError(f"A scale runs from a lower number to a higher one, not from {low:g} to {high:g}.")
    if seen and (seen.low < low or seen.high > high):
        raise InputError(f"Ratings run from {seen.low:g} to {seen.high:g}, outside the scale {low:g} to {high:g}.")
    return Scale(low, high)
