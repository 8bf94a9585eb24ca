"""Ways of choosing which ratings to hide from the models."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from recommender.arrays import Flags, Ints, blocks
from recommender.data import Index
from recommender.errors import InputError
from recommender.evaluation.ratings import SEED, Ratings, tickets

BUDGET = 120.0
"""Seconds that leave-one-out runs for, unless it is given a sample size."""


class Split(NamedTuple):
    train: Ratings
    test: Ratings

    @classmethod
    def hiding(cls, ratings: Ratings, hidden: Flags | Ints) -> Self:
        kept = np.ones(len(ratings), bool)
        kept[hidden] = False
        return cls(ratings[kept], ratings[~kept])


@dataclass(kw_only=True)
class Protocol(ABC):
    name: ClassVar[str]
    ranks_by_default: ClassVar[bool] = True
    ranks_newcomers: ClassVar[bool] = False
    """Whether picks are also scored for members of whom training has neither a rating nor a link."""

    seed: str = SEED
    """Decides the splits, the members sampled for ranking, and the bootstrap."""

    @abstractmethod
    def splits(self, ratings: Ratings) -> Iterator[Split]: ...

    @abstractmethod
    def describe(self, tested: int, total: int) -> str:
        """What was done, once `tested` of `total` ratings have been tested."""

    def split_count(self, total: int) -> int | None:
        """None if it is not known beforehand."""
        return 1

    def with_test(self, ratings: Ratings) -> Ratings:
        """The ratings, and any that the protocol brings."""
        return ratings

    def settings(self) -> dict[str, Any]:
        return {item.name: getattr(self, item.name) for item in fields(self) if item.repr}


@dataclass(kw_only=True)
class KFold(Protocol):
    """Tests on each fold in turn. A rating's fold depends only on its two ids and the seed."""

    name = "k-fold"

    folds: int = 5
    only: Sequence[int] = ()
    """The folds to test on, numbered from 0. By default, all of them."""

    def __post_init__(self) -> None:
        if not 2 <= self.folds <= 1000:
            raise InputError(f"The number of folds must be from 2 to 1000, not {self.folds}.")
        self.only = sorted(set(self.only or range(self.folds)))
        if wrong := [fold for fold in self.only if not 0 <= fold < self.folds]:
            raise InputError(f"Folds are numbered from 0 to {self.folds - 1}, so there is no fold {wrong[0]}.")

    def splits(self, ratings: Ratings) -> Iterator[Split]:
        fold_of = ratings.tickets(self.seed) % self.folds
        return (Split.hiding(ratings, fold_of == fold) for fold in self.only)

    def split_count(self, total: int) -> int:
        return len(self.only)

    def describe(self, tested: int, total: int) -> str:
        which = "every fold" if len(self.only) == self.folds else f"fold {', '.join(map(str, self.only))}"
        return f"{self.folds}-fold cross-validation, {which}: {tested:,} ratings tested."


@dataclass(kw_only=True)
class HoldOut(Protocol):
    """Hides a random share of the ratings."""

    name = "hold-out"

    share: float = 0.2

    def __post_init__(self) -> None:
        if not 0 < self.share < 1:
            raise InputError(f"The share to hide must be between 0 and 1, such as 0.2, not {self.share:g}.")

    def splits(self, ratings: Ratings) -> Iterator[Split]:
        yield Split.hiding(ratings, self._winners(ratings.tickets(self.seed)))

    def describe(self, tested: int, total: int) -> str:
        return f"Hold-out of {self.share * 100:g}% of the ratings: {tested:,} ratings tested."

    def _winners(self, drawn: Ints) -> Ints:
        return np.argsort(drawn, kind="stable")[: max(1, round(self.share * len(drawn)))]


@dataclass(kw_only=True)
class HiddenMembers(HoldOut):
    """Hides every rating of a random share of the members who have any. Their trust links stay."""

    name = "hidden-members"
    ranks_newcomers = True

    def splits(self, ratings: Ratings) -> Iterator[Split]:
        members = Index(ratings.members)
        hidden = self._winners(tickets(self.seed, members.ids))
        yield Split.hiding(ratings, np.isin(members.numbers(ratings.members), hidden))

    def describe(self, tested: int, total: int) -> str:
        return f"Every rating of {self.share * 100:g}% of the members hidden: {tested:,} ratings tested."


@dataclass(kw_only=True)
class LeaveOneOut(Protocol):
    """Hides each rating in turn and fits afresh. The order is random, so a run that stops early is a fair sample."""

    name = "leave-one-out"
    ranks_by_default = False

    sample: int | None = None
    """The most ratings to test."""
    budget: float | None = None
    """Seconds after which no further rating is hidden. By default `BUDGET`, or no limit if `sample` is given."""
    batch: int = 1
    """Ratings hidden for each fit. More than 1 buys a larger sample, and is no longer strictly leave-one-out."""

    def __post_init__(self) -> None:
        if self.sample is None and self.budget is None:
            self.budget = BUDGET
        for name, value, least in (("sample", self.sample, 1), ("budget", self.budget, 0), ("batch", self.batch, 1)):
            if value is not None and not value >= least:
                raise InputError(f"The {name} must be at least {least}, not {value:g}.")

    def splits(self, ratings: Ratings) -> Iterator[Split]:
        deadline = time.monotonic() + (math.inf if self.budget is None else self.budget)
        order = np.argsort(ratings.tickets(self.seed), kind="stable")[: self.sample]
        for block in blocks(len(order), self.batch):
            yield Split.hiding(ratings, order[block])
            if time.monotonic() >= deadline:
                return

    def split_count(self, total: int) -> int | None:
        return math.ceil(self._wanted(total) / self.batch) if self.budget is None else None

    def describe(self, tested: int, total: int) -> str:
        method = "Leave-one-out" if self.batch == 1 else f"Leave-one-out, but hiding {self.batch:,} ratings at a time"
        if tested == total:
            return f"{method}: all {total:,} ratings tested."
        sampled = f"{method}: a random sample of {tested:,} of the {total:,} ratings tested"
        if tested == self._wanted(total):
            return f"{sampled}."
        return (
            f"{sampled}, as the budget of {self.budget:g} s ran out. Ask for a sample of {tested} to repeat this run,"
            " or for a greater budget or batch to test more."
        )

    def _wanted(self, total: int) -> int:
        return min(total, self.sample or total)


@dataclass
class GivenTest(Protocol):
    """Tests on a table of its own. A pair that it shares with the other ratings is taken out of training."""

    name = "given-test"

    test: Any = field(repr=False)

    def __post_init__(self) -> None:
        self._test, self._shared = Ratings.of(self.test), 0

    def splits(self, ratings: Ratings) -> Iterator[Split]:
        tested = set(self._test.pairs())
        train = ratings[np.array([pair not in tested for pair in ratings.pairs()])]
        self._shared = len(ratings) - len(train)
        yield Split(train, self._test)

    def with_test(self, ratings: Ratings) -> Ratings:
        return ratings + self._test

    def describe(self, tested: int, total: int) -> str:
        shared = f" The training set also held {self._shared:,} of them, which were taken out of it."
        return f"A given test set: {tested:,} ratings tested.{shared if self._shared else ''}"
