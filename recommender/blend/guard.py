"""Keeps fake accounts from moving a film.

Anyone can make accounts and have them trust each other, but not make real members trust them. So a member is
vouched for only if enough trust reaches them from the seeds. The others still count, up to a limit per film.
"""

import numpy as np

from recommender.arrays import Flags, Floats, Ints, Sparse, pattern, ratio, row_numbers, row_sizes
from recommender.data import Scale
from recommender.reputation import reputation

LEAST_REPUTATION = 0.05
"""As a share of the mean among those who have any."""
QUORUM_MEMBERS, QUORUM_RATINGS = 3, 30
MOST_PULL = 0.05
"""How far the unvouched can move a film, as a share of the scale."""
BANDS = 4
FLOOD = 5.0
"""A band of a film's ratings is flooded if it has this many times the unvouched raters that one would expect."""
FLOODS_FORGIVEN = 4
"""A member who is in more, with a tenth of their ratings, counts for nothing on any film."""


def vouched_members(follows: Sparse, seeds: Ints, ratings: Sparse) -> Flags:
    """Levels play no part. If those vouched for are too few to overrule anyone, everyone is vouched for."""
    rank = reputation(pattern(follows), seeds)
    vouched = rank >= LEAST_REPUTATION / max(1, int(np.count_nonzero(rank)))
    counts = row_sizes(ratings)[vouched]
    return vouched | (np.count_nonzero(counts) < QUORUM_MEMBERS or counts.sum() < QUORUM_RATINGS)


class Guard:
    """Weighs each rating: 1 if its author is vouched for, and otherwise as much as is safe."""

    def __init__(self, ratings: Sparse, vouched: Flags, scale: Scale, member_count: int) -> None:
        """Rows after the members are background raters, who must not make a flood of members look usual."""
        self._is_vouched, by_member = vouched[row_numbers(ratings)], row_numbers(ratings) < member_count
        self._films, self._film_count = ratings.indices.astype(np.intp), ratings.shape[1]
        width = scale.high - scale.low or 1.0

        # Where few are vouched for, the rest need more room. To move this quartile, fakes must rate most films.
        inside, outside = self._split(self._films, by_member, self._film_count)
        known = inside >= min(QUORUM_MEMBERS, inside.max(initial=0))
        room = max(1, np.quantile(outside[known] / np.maximum(inside[known], 1), 0.25))
        self.most_pull = MOST_PULL * width * room**0.5

        band = np.minimum((ratings.data - scale.low) * BANDS / width, BANDS - 1).astype(np.intp)
        cells = self._films * BANDS + band
        inside, outside = self._split(cells, by_member, self._film_count * BANDS)
        expected = np.clip(outside.sum() / max(1, inside.sum()), 1, 3 * room) * (inside + 1)
        calm = np.minimum(1, ratio(FLOOD * expected, outside, 1))[cells] ** 3
        member, is_flooding = row_numbers(ratings), ~self._is_vouched & (calm < 0.5)
        floods = np.bincount(member, is_flooding, len(vouched))
        calm *= (floods < np.maximum(FLOODS_FORGIVEN + 1, row_sizes(ratings) / 10))[member]
        self.calm: Floats = np.where(self._is_vouched, 1, calm).astype(np.float32)
        """Each rating's weight after floods alone: the greater a flood, the less it weighs in all."""

    def weights(self, residuals: Floats, precision: Floats, damping: float) -> Floats:
        """Lowers `calm` until the unvouched move no film's damped, weighted mean residual by over `most_pull`."""
        precision = precision * self.calm
        inside, outside = self._split(self._films, precision, self._film_count)
        sum_inside, sum_outside = self._split(self._films, precision * residuals, self._film_count)
        inside += damping
        excess = np.abs(sum_outside - outside * sum_inside / inside) - self.most_pull * outside
        allowed = np.minimum(1, ratio(self.most_pull * inside, np.maximum(excess, 0), 1)).astype(np.float32)
        return np.where(self._is_vouched, self.calm, allowed[self._films] * self.calm)

    def _split(self, keys: Ints, values: Floats, count: int) -> Floats:
        """Each key's sum over its vouched ratings, and over the rest."""
        sums = np.bincount(2 * keys + ~self._is_vouched, values, 2 * count)
        return sums.astype(np.float64).reshape(count, 2).T
