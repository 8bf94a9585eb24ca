"""The outcome of infinitely many walks, from one sparse product per step."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from recommender.arrays import Flags, Floats, Ints, Sparse, blocks, ratio, row_numbers, row_sizes, with_values
from recommender.data import Scale
from recommender.walk.stops import CACHE_CELLS, Pace, Stops, rising

MOVES = 6
LEAST_RETURNING = 1e-4
MOST_LINKS = 0.7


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
        return mean.clip(*scale), scale.confidence(self.second / returning - mean**2)


def pull_back(
    stops: Stops, onward: Sparse, members: Ints | None = None, moves: int = MOVES, pace: Pace = rising
) -> Outcome:
    """`members` (or everyone) × films: the outcome for those who distrust nobody, carried back from the last step.

    `onward` holds the probability of each move, as `moves_along` gives it. With σ the pace, L the likeness and
    P what a stop pays (1, the mean or the square), step k's table is X_k = σ_k L P + (1 - σ_k L) · onward @ X_k+1.
    It is kept divided by σ_k, which leaves one multiplication and one addition for each product.
    """
    raters = np.flatnonzero(stops.rated)
    steps = [
        (step, rows, with_values(links, links.data * pace(step + 1)))
        for step, (rows, links) in enumerate(_needed(onward, members, moves), 1)
    ]

    def pulled(payoff: Floats, own_payoff: Floats | float) -> Floats:
        payoff.put(raters, own_payoff / pace(moves + 1))
        table = payoff
        for step, rows, links in reversed(steps):
            carried = links @ table
            _stop_or_carry(carried, 1 / pace(step), stops.likeness[rows], payoff[rows])
            if isinstance(rows, slice):
                table = carried
            else:
                table = table.copy() if table is payoff else table
                table[rows] = carried
            table.put(raters, own_payoff / pace(step))
        table = table if members is None else table[members]
        table *= pace(1)
        return table

    moments = (pulled(stops.likeness * moment, moment.take(raters)) for moment in (stops.mean, stops.square))
    return Outcome(pulled(stops.likeness.copy(), 1.0), *moments)


def _stop_or_carry(carried: Floats, reach: float, likeness: Floats, payoff: Floats) -> None:
    """carried · (reach - likeness) + payoff, in place, and in pieces that fit the cache."""
    for rows in blocks(len(carried), CACHE_CELLS // 3 // carried.shape[1]):
        piece = carried[rows]
        piece *= reach - likeness[rows]
        piece += payoff[rows]


def moves_along(trust: Sparse) -> Sparse:
    """The probability that a walk which leaves a member moves to each of those they trust."""
    return with_values(trust, trust.data / trust.sum(axis=1)[row_numbers(trust)])


def _needed(onward: Sparse, members: Ints | None, moves: int) -> Iterator[tuple[Ints | slice, Sparse]]:
    """For each step, where the walks of `members` can be, with the links from there; or everyone, if that is near."""
    for _ in range(moves):
        if members is None or row_sizes(onward)[members].sum() > MOST_LINKS * onward.nnz:
            members = None
            yield slice(None), onward
        else:
            links = onward[members]
            yield members, links
            members = np.flatnonzero(np.bincount(links.indices))


def push_forward(
    stops: Stops,
    trust: Sparse,
    starts: Ints,
    outflow: Floats,
    allowed: Flags | None = None,
    moves: int = MOVES,
    pace: Pace = rising,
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
        stopping = here * stops.chance(pace(step))
        ends += stopping
        if step <= moves:
            here -= stopping
            here *= per_unit
            here = trust.T @ here
            if allowed is not None:
                here *= allowed
    return ends
