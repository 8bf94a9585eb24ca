"""The paper's own estimate: run walks until the variance of what they return settles."""

import numpy as np

from recommender.arrays import Flags, Floats, Sparse, ratio, row_numbers, with_values
from recommender.walk.exact import LEAST_RETURNING, MOVES, Outcome
from recommender.walk.stops import Pace, rising

SETTLED = 1e-4
MOST_ROUNDS = 1000


class _Lottery:
    """Draws one entry from a row of a sparse matrix, in proportion to its value."""

    def __init__(self, weights: Sparse) -> None:
        self.totals = weights.sum(axis=1)
        self._ends = weights.indptr[1:]
        self._running = np.cumsum(weights.data)
        self._before = np.append(0, self._running)[weights.indptr[:-1]]

    def draw(self, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
        tickets = self._before[rows] + random.random(len(rows)) * self.totals[rows]
        return np.minimum(np.searchsorted(self._running, tickets, side="right"), self._ends[rows] - 1)


def sample_walks(
    ratings: Sparse,
    trust: Sparse,
    similarity: Floats,
    *,
    member: int,
    film: int,
    allowed: Flags,
    walks: int,
    random: np.random.Generator,
    moves: int = MOVES,
    pace: Pace = rising,
) -> Outcome:
    """Runs `walks` at a time, until one more round moves the variance by at most 0.0001.

    `similarity` is the film's likeness to every film. It gives up when 10,000 walks return nothing.
    """
    owner = row_numbers(ratings)
    own_rating = np.full(ratings.shape[0], np.nan)
    own_rating[owner[ratings.indices == film]] = ratings.data[ratings.indices == film]
    likeness = np.zeros(ratings.shape[0])
    np.maximum.at(likeness, owner, similarity[ratings.indices])
    alike = _Lottery(with_values(ratings, similarity[ratings.indices]))
    friends = _Lottery(with_values(trust, trust.data * allowed[trust.indices]))

    def one_round() -> Floats:
        here, returned = np.full(walks, member), []
        for step in range(1, moves + 2):
            rated = ~np.isnan(own_rating[here])
            stop = ~rated & (random.random(len(here)) < pace(step) * likeness[here])
            returned += [own_rating[here[rated]], ratings.data[alike.draw(here[stop], random)]]
            here = trust.indices[friends.draw(here[~rated & ~stop & (friends.totals[here] > 0)], random)]
        return np.concatenate(returned)

    sums, variance, tried = np.zeros(3), np.inf, 0
    while tried < walks * MOST_ROUNDS and (sums[0] or tried * LEAST_RETURNING < 1):
        stars = one_round()
        sums += len(stars), stars.sum(), (stars**2).sum()
        tried += walks
        if len(stars):
            _, mean, square = ratio(sums, sums[0])
            before, variance = variance, square - mean**2
            if abs(variance - before) <= SETTLED:
                break
    return Outcome(*(sums / tried))
