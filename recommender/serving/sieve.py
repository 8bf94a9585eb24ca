"""Narrows picks to the films that fit a wish."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Flags, Floats, Ints
from recommender.serving.forecast import Forecaster


@dataclass(frozen=True)
class Sieve:
    """A film must meet each condition that is given."""

    among: Ints | None = None
    """The ids of all the films that fit, where they are few."""
    genres: int = 0
    """With `years`, what the labels of the films must hold. That is quick to tell."""
    years: range | None = None
    check: Callable[[Ints], Ints] | None = None
    """From some films' ids, those that fit. It is asked about as few as it takes."""

    def allows(self, forecaster: Forecaster) -> Flags:
        """By number, the films that may fit, short of the check."""
        fits = np.full(len(forecaster.ids), self.among is None)
        if self.among is not None:
            numbers = forecaster.numbers(self.among)
            fits[numbers[numbers < len(fits)]] = True
        if self.genres:
            fits &= forecaster.label("genres") & self.genres != 0
        if self.years:
            fits &= ((years := forecaster.label("year")) >= self.years.start) & (years < self.years.stop)
        return fits

    def best(self, films: Ints, merit: Floats, count: int) -> Ints:
        """The positions of the best `count` of these ids that pass the check, from the best."""
        if self.check is None:
            least = np.partition(merit, -count)[-count] if len(merit) > count else -np.inf
            leading = np.flatnonzero(merit >= least)
            return leading[np.argsort(-merit[leading], kind="stable")[:count]]
        order, passed, start, stop = (
            np.argsort(-merit, kind="stable"),
            np.zeros(len(films), bool),
            0,
            count + count // 4,
        )
        while start < len(films) and passed.sum() < count:
            asked = films[order[start:stop]]
            passed[start:stop] = np.isin(asked, self.check(asked))
            start, stop = stop, 4 * stop
        return order[passed][:count]


EVERYTHING = Sieve()
