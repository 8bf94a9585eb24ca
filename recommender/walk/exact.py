"""The outcome of infinitely many walks, from one sparse product per step."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from recommender.arrays import Flags, Floats, Ints, Sparse, blocks, ratio, row_sizes, with_values
from recommender.data import Scale
from recommender.walk.stops import Pace, Stops, rising

MOVES = 6
LEAST_RETURNING = 1e-4
MOST_LINKS = 0.7
"""The share of all links beyond which picking out the needed ones costs more than it saves."""
PIECE_CELLS = 50_000
FEW_CELLS = 300_000
"""Links × films, up to which it costs more too."""


class Outcome(NamedTuple):
    """The probability that a walk returns a rating, and the rating's first two moments (0 for a failed walk)."""

    returning: Floats
    first: Floats
    second: Floats

    @classmethod
    def of(cls, ends: Floats, stops: Stops) -> Self:
        sums = np.zeros((3, ends.shape[1]))
        for rows in pieces(ends):
            piece = ends[rows].astype(np.float64, copy=False)
            sums[0] += piece.sum(axis=0)
            sums[1:] += [np.einsum("ij,ij->j", piece, moment[rows]) for moment in (stops.mean, stops.square)]
        return cls(*sums)

    def summary(self, scale: Scale) -> tuple[Floats, Floats]:
        """The mean returned rating and its confidence. Both are NaN where too few walks return."""
        returning = np.where(self.returning >= LEAST_RETURNING, self.returning, np.nan)
        mean = self.first / returning
        return mean.clip(*scale), scale.confidence(self.second / returning - mean**2)


class PullBack:
    """The outcome for all who distrust nobody, carried back from the last step.

    With T the moves, σ the pace, L the likeness and P what a stop pays (1, the mean or the square), step k's table is

        X_k = σ_k L P + (1 - σ_k L) · T X_k+1

    It is kept divided by σ_k, which leaves one multiplication and one addition beside each product.
    """

    def __init__(self, onward: Sparse, moves: int = MOVES, pace: Pace = rising) -> None:
        self._paces = [pace(step) for step in range(1, moves + 2)]
        scaled = {later: with_values(onward, onward.data * later) for later in set(self._paces[1:])}
        self._links = [scaled[later] for later in self._paces[1:]]

    def outcome(self, stops: Stops, members: Ints | None = None) -> Outcome:
        """`members` × films, or all members × films."""
        raters, steps = np.flatnonzero(stops.rated), list(self._steps(members))

        def pulled(payoff: Floats, own_payoff: Floats | float) -> Floats:
            table = payoff.copy() if payoff is stops.likeness else payoff
            table.put(raters, own_payoff / self._paces[-1])
            for pace, rows, links in reversed(steps):
                carried = links @ table
                _stop_or_carry(carried, 1 / pace, stops.likeness[rows], payoff[rows])
                if isinstance(rows, slice):
                    table = carried
                else:
                    table = table.copy() if table is payoff else table
                    table[rows] = carried
                table.put(raters, own_payoff / pace)
            table = table if members is None else table[members]
            table *= self._paces[0]
            return table

        moments = (pulled(stops.likeness * moment, moment.take(raters)) for moment in (stops.mean, stops.square))
        return Outcome(pulled(stops.likeness, 1.0), *moments)

    def _steps(self, members: Ints | None) -> Iterator[tuple[float, Ints | slice, Sparse]]:
        """Each step's pace, where the walks of `members` can be, and the links onward."""
        for pace, links in zip(self._paces, self._links, strict=False):
            rows, links, members = _ahead(links, members)
            yield pace, rows, links


def _ahead(links: Sparse, members: Ints | None) -> tuple[Ints | slice, Sparse, Ints | None]:
    """The rows of `members`, their links, and whom those reach. Once that is most links, it is all rows, and None."""
    if members is None or row_sizes(links)[members].sum() > MOST_LINKS * links.nnz:
        return slice(None), links, None
    links = links[members]
    return members, links, np.flatnonzero(np.bincount(links.indices))


def _stop_or_carry(carried: Floats, ceiling: float, likeness: Floats, payoff: Floats) -> None:
    """carried · (ceiling - likeness) + payoff, in place, and in pieces that fit the cache."""
    for rows in pieces(carried):
        piece = carried[rows]
        piece *= ceiling - likeness[rows]
        piece += payoff[rows]


def push_forward(
    stops: Stops,
    trust: Sparse,
    starts: Ints,
    outflow: Floats | None,
    allowed: Flags | None = None,
    moves: int = MOVES,
    pace: Pace = rising,
    shift: Floats | None = None,
) -> Floats:
    """Members × columns: the probability that the walk of each column, from `starts`, ends at each member.

    `outflow` is the trust that each member gives out in all, and `allowed` says whom a walk may move to.
    Both have a column per walk, or one for all. Trust given outside the matrix is a move to a dead end.
    An `outflow` of None says that the rows of `trust` sum to 1.
    `shift` is members × columns, and is added to the links that member 0 has.
    """
    here, ends = np.zeros((2, *stops.mean.shape), stops.mean.dtype)
    here[starts, np.arange(len(starts))] = 1
    per_unit = None if outflow is None else ratio(np.ones(1, here.dtype), outflow)
    members: Ints | None = np.unique(starts) if trust.nnz * len(starts) > FEW_CELLS else None
    inward = trust.T
    for step in range(1, moves + 2):
        rows, links, members = _ahead(trust, members)
        here = here[rows]
        for piece in pieces(here):
            at = piece if isinstance(rows, slice) else rows[piece]
            stopping = stops.chance(pace(step), at)
            stopping *= here[piece]
            ends[at] += stopping
            here[piece] -= stopping
        if step <= moves:
            moving = here if per_unit is None else here * per_unit[rows]
            here = (inward if links is trust else links.T) @ moving
            if shift is not None and (isinstance(rows, slice) or 0 in rows[:1]):
                here += shift * moving[0]
            if allowed is not None:
                here *= allowed
    return ends


def pieces(table: Floats) -> Iterator[slice]:
    """Runs of rows, of which a few fit the cache together."""
    return blocks(len(table), PIECE_CELLS // max(1, table.shape[1]))
