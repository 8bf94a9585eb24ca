"""The outcome of infinitely many walks, from one sparse product per step."""

from typing import NamedTuple, Self

import numpy as np

from recommender.arrays import Flags, Floats, Ints, Sparse, ratio, row_numbers, with_values
from recommender.data import Scale
from recommender.walk.stops import Stops

MOVES = 6
LEAST_RETURNING = 1e-4


class Outcome(NamedTuple):
    """The probability that a walk returns a rating, and the rating's first two moments (0 for a failed walk)."""

    returning: Floats
    first: Floats
    second: Floats

    @classmethod
    def of(cls, ends: Floats, stops: Stops) -> Self:
        ends = ends.astype(np.float64, copy=False)
        return cls(ends.sum(axis=0), (ends * stops.mean).sum(axis=0), (ends * stops.square).sum(axis=0))

    def summary(self, scale: Scale) -> tuple[Floats, Floats]:
        """The mean returned rating and its confidence. Both are NaN where too few walks return."""
        returning = np.where(self.returning >= LEAST_RETURNING, self.returning, np.nan)
        mean = self.first / returning
        return mean, scale.confidence(self.second / returning - mean**2)


def pull_back(stops: Stops, trust: Sparse, moves: int = MOVES) -> Outcome:
    """Members × films: the outcome for every member who distrusts nobody, carried back from the last step."""
    onward = with_values(trust, trust.data / trust.sum(axis=1)[row_numbers(trust)])
    stop = stops.chance(moves + 1)
    tables = [stop, stop * stops.mean, stop * stops.square]
    for step in range(moves, 0, -1):
        stop = stops.chance(step)
        carry_on = 1 - stop
        for n, payoff in enumerate((np.ones(1), stops.mean, stops.square)):
            tables[n] = onward @ tables[n]
            tables[n] *= carry_on
            tables[n] += stop * payoff
    return Outcome(*tables)


def push_forward(
    stops: Stops, trust: Sparse, starts: Ints, outflow: Floats, allowed: Flags | None = None, moves: int = MOVES
) -> Floats:
    """Members × columns: the probability that the walk of each column, from `starts`, ends at each member.

    `outflow` is the trust that each member gives out in all, and `allowed` says whom a walk may move to.
    Both have a column per walk, or one for all. Trust given outside the matrix is a move to a dead end.
    """
    here = np.zeros_like(stops.mean)
    here[starts, np.arange(len(starts))] = 1
    ends = np.zeros_like(here)
    per_unit = ratio(np.ones(1, here.dtype), outflow)
    for step in range(1, moves + 2):
        stopping = here * stops.chance(step)
        ends += stopping
        if step <= moves:
            here -= stopping
            here *= per_unit
            here = trust.T @ here
            if allowed is not None:
                here *= allowed
    return ends
