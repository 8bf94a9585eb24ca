"""How well one person's ratings foretold another's, beside the crowd's average. This is the arithmetic alone."""

from dataclasses import dataclass
from enum import Enum
from math import atanh, sqrt, tanh
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from filmtrust.affinity.models import Advice
from filmtrust.trust.levels import LEVELS, band
from recommender.arrays import Floats, Ints, ratio

FILMS_FOR_A_RECORD = 5
FILMS_FOR_A_VERDICT = 10
FILMS_FOR_A_NUDGE = 20
PLENTY_OF_FILMS = 60
LIKELY, NEARLY_SURE = 1.28, 2.33
"""Standard errors, for one-sided bounds that hold 90 and 99 times in 100."""
PARTING = 0.5
"""A rating this far from the crowd's average, in stars, takes a side."""
NUDGES = {3: (-1.0, 0.15), 6: (-0.2, 0.5), 9: (0.15, 1.0)}
"""For each band of trust, the range of insight that suits it."""
DAMPING = 2
"""A film's average counts this many more ratings, at the mean of all films."""


class Verdict(Enum):
    GUIDE = "A good guide"
    CROWD = "No clear edge on the crowd"
    CONTRARY = "You tend to go the other way"
    EARLY = "Too early to tell"


@dataclass(frozen=True)
class Record:
    films: int
    miss: float
    """How far my rating was from theirs, on average, after allowing for which of us is more generous."""
    crowd_miss: float
    partings: int
    """The films on which they parted from the crowd, and I took a side."""
    followed: int
    """Those on which I took theirs."""
    insight: float
    """What their ratings say about mine that the crowd's do not: a partial correlation."""

    @classmethod
    def of(cls, mine: Floats, theirs: Floats, crowd: Floats) -> Self:
        return cls.of_each(mine, theirs, crowd, np.array([len(mine)]))[0]

    @classmethod
    def of_each(cls, mine: Floats, theirs: Floats, crowd: Floats, sizes: Ints) -> list[Self]:
        """For many people at once. Their films are laid end to end, so many for each."""
        starts = sizes.cumsum() - sizes

        def total(values: NDArray[Any]) -> Floats:
            return np.asarray(np.add.reduceat(values, starts, dtype=float))

        def beyond_crowd(deviations: Floats) -> Floats:
            """What is left once the crowd's have explained all that they can."""
            return np.asarray(deviations - crowd * _share(total(deviations * crowd), spread).repeat(sizes))

        mine, theirs, crowd = (stars - (total(stars) / sizes).repeat(sizes) for stars in (mine, theirs, crowd))
        parted = (np.abs(theirs - crowd) >= PARTING) & (np.abs(mine - crowd) > 1e-6)
        followed = parted & ((mine - crowd) * (theirs - crowd) > 0)
        misses = (total(np.abs(mine - stars)) / sizes for stars in (theirs, crowd))
        spread = total(crowd * crowd)
        left, right = beyond_crowd(mine), beyond_crowd(theirs)
        insight = _share(total(left * right), np.sqrt(total(left * left) * total(right * right)))
        columns = (sizes, *misses, total(parted).astype(int), total(followed).astype(int), insight)
        return list(map(cls, *(column.tolist() for column in columns)))

    def bound(self, errors: float) -> float:
        """The insight, moved by so many standard errors (Fisher's transformation)."""
        return tanh(atanh(0.999 * self.insight) + errors / sqrt(self.films - 4))

    @property
    def verdict(self) -> Verdict:
        if self.films < FILMS_FOR_A_VERDICT:
            return Verdict.EARLY
        if self.bound(-LIKELY) > 0.1:
            return Verdict.GUIDE
        return Verdict.CONTRARY if self.bound(LIKELY) < -0.1 else Verdict.CROWD

    @property
    def evidence(self) -> int:
        """From 1 to 3."""
        return 1 + (self.films >= FILMS_FOR_A_NUDGE) + (self.films >= PLENTY_OF_FILMS)

    def nudge(self, level: int | None) -> Advice | None:
        """It reads only the level's band, and speaks only when the record is nearly sure to lie outside its range."""
        low, high = NUDGES[band(level)]
        if self.films < FILMS_FOR_A_NUDGE or self.insight == 0:  # exactly 0 where either of us gives one mark to all
            return None
        if self.bound(-NEARLY_SURE) > high:
            return Advice.TRUST_MORE
        return Advice.TRUST_LESS if self.bound(NEARLY_SURE) < low and self.miss > self.crowd_miss else None

    def fitting_levels(self) -> list[int]:
        """Those that go against neither the verdict nor a nudge."""
        bands = {Verdict.GUIDE: (6, 9), Verdict.CONTRARY: (3,)}.get(self.verdict, tuple(NUDGES))
        return [level for level in LEVELS if band(level) in bands and not self.nudge(level)]


def damped_average(total: Floats, raters: Floats, mean: float) -> Floats:
    return ratio(total + DAMPING * mean, raters + DAMPING)


def cosine(left: Floats, right: Floats) -> float:
    """Of deviations, it is their correlation. It is 0 if either never varies."""
    lengths = sqrt((left @ left) * (right @ right))
    return float(left @ right) / lengths if lengths > 1e-6 else 0.0


def _share(part: Floats, whole: Floats) -> Floats:
    """It is 0 where the whole is next to nothing."""
    return np.where(whole > 1e-6, part / np.maximum(whole, 1e-6), 0.0)
