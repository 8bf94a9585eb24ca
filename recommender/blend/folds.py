"""Which ratings to hide, so that the blend can learn from predicting them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from recommender.arrays import Flags, Sparse, row_numbers, row_sizes

FEWEST_RATINGS = 300
"""With fewer, nothing is hidden or learned, and the priors stand."""
NEWCOMER_UP_TO = 10
NEWCOMERS_SHARE = 0.05
"""Of the ratings to learn from, and the most members to cut down to newcomers in a fold."""
NEWCOMER_SIZES = (0, 0, 1, 2, 4, 8)


class Fold(NamedTuple):
    """A flag for each rating."""

    hidden: Flags
    predicted: Flags


class Cut(NamedTuple):
    """The first `used` of so many `parts`."""

    parts: int
    used: int

    @classmethod
    def of(cls, ratings: Sparse, parts: int, wanted: float) -> "Cut":
        return cls(parts, 1 if ratings.nnz < FEWEST_RATINGS else min(parts, max(1, round(wanted))))


def folds(ratings: Sparse, cut: Cut, seed: int) -> Iterator[Fold]:
    part = np.random.default_rng(seed).integers(cut.parts, size=ratings.nnz)
    for number in range(cut.used):
        hidden = (part == number) & (ratings.nnz >= FEWEST_RATINGS)
        yield Fold(hidden, hidden)


def with_newcomers(fold: Fold, ratings: Sparse, random: np.random.Generator) -> Fold:
    """Where nearly everyone has rated a lot, hides nearly all of a few members' ratings, to learn about newcomers."""
    sizes, member = row_sizes(ratings), row_numbers(ratings)
    lacking = NEWCOMERS_SHARE * fold.predicted.sum() - (fold.predicted & (sizes <= NEWCOMER_UP_TO)[member]).sum()
    if lacking < 1:
        return fold
    regulars = random.permutation(np.flatnonzero(sizes > NEWCOMER_UP_TO))
    chosen = regulars[: 1 + int(min(lacking, NEWCOMERS_SHARE * len(regulars)))]
    is_chosen = np.isin(member, chosen)
    place = random.random(ratings.nnz) * sizes[member] - random.choice(NEWCOMER_SIZES, len(sizes))[member]
    is_predicted = (place >= 0) & (place < lacking / len(chosen))
    return Fold(np.where(is_chosen, place >= 0, fold.hidden), np.where(is_chosen, is_predicted, fold.predicted))
