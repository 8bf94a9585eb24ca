"""How much the ratings of strangers count: those of an open site's newcomers for whom nobody has vouched yet."""

import numpy as np

from recommender.arrays import Flags, Floats, Ints, Sparse, ratio, row_numbers
from recommender.biases import FILM_DAMPING
from recommender.blend.guard import Guard
from recommender.data import Scale

MOST_SHOWN_PULL = 0.2
"""In stars: how far strangers, all together, can move a film's public average."""
MOST_LEARNED_PULL = 0.15
"""The same for the damped mean that models learn from, which they may amplify."""
SPARE_VOICES = 5
"""On a film, strangers count for at most this many more ratings than the vouched have given it."""


def stranger_weight(vouched: Ints, vouched_stars: Floats, strangers: Ints, strangers_stars: Floats) -> Floats:
    """The weight of a stranger's rating of each film, from counts and sums of stars. It is 1 where that is safe."""
    gap = np.abs(ratio(strangers_stars, strangers) - ratio(vouched_stars, vouched))
    voices = ratio(MOST_SHOWN_PULL * vouched, np.maximum(gap - MOST_SHOWN_PULL, 0), np.inf)
    weight = np.minimum(1, ratio(np.minimum(voices, vouched + SPARE_VOICES), strangers, 1))
    return np.where(vouched > 0, weight, 1)


def public_averages(ratings: Sparse, is_stranger: Flags) -> Floats:
    """Each film's, or NaN."""
    keys, size = 2 * ratings.indices + is_stranger[row_numbers(ratings)], 2 * ratings.shape[1]
    counts, sums = (np.bincount(keys, values, size).reshape(-1, 2).T for values in (None, ratings.data))
    weight = stranger_weight(counts[0], sums[0], counts[1], sums[1])
    return ratio(sums[0] + weight * sums[1], counts[0] + weight * counts[1], np.nan)


def safe_to_learn(ratings: Sparse, background: Sparse, is_stranger: Flags, scale: Scale) -> Flags:
    """Which ratings a model may learn from: all by the vouched, and as many by strangers as leave each film in place.

    Floods are dropped first. Of the rest the oldest accounts come first, so a burst of new ones displaces nobody.
    """
    is_safe: Flags = ~is_stranger[row_numbers(ratings)]
    if is_safe.all():
        return is_safe
    films = np.append(ratings.indices[is_safe], background.indices)
    stars = np.append(ratings.data[is_safe], background.data)
    usual = stars.mean(dtype=float) if len(stars) else sum(scale) / 2
    vouched = np.bincount(films, minlength=ratings.shape[1])
    anchor = (np.bincount(films, stars, len(vouched)) + FILM_DAMPING * usual) / (vouched + FILM_DAMPING)

    calm = np.flatnonzero(~is_safe & (Guard(ratings, ~is_stranger, scale, len(is_stranger)).calm >= 0.5))
    queue = calm[np.argsort(ratings.indices[calm], kind="stable")]
    film = ratings.indices[queue]
    first, totals = np.searchsorted(film, film), np.append(0, np.cumsum(ratings.data[queue] - anchor[film]))
    place = np.arange(1, len(queue) + 1) - first
    pull = (totals[1:] - totals[first]) / (vouched[film] + FILM_DAMPING + place)
    fits = (np.abs(pull) <= MOST_LEARNED_PULL) & (place <= vouched[film] + SPARE_VOICES)
    taken = np.zeros(len(vouched), int)
    np.maximum.at(taken, film[fits], place[fits])
    is_safe[queue[place <= taken[film]]] = True
    return is_safe
