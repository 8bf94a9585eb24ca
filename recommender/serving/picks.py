"""Ranks films by the rating we can stand behind: the prediction, discounted where the evidence is thin."""

import numpy as np

from recommender.arrays import Floats, Ints, positions, row_numbers
from recommender.serving.forecast import Forecaster, Forecasts

CANDIDATES = 400
"""Only this many films, the best by a rough estimate, are walked for."""

FURTHER_WORTH, MOST_FROM_FURTHER = 0.3, 3.0
CROWD_WORTH, MOST_FROM_CROWD = 0.1, 2.0
HALF_BELIEF = 3.0
"""The evidence at which the walk and the baseline count equally."""
DOUBT = 0.2
"""The discount on a film with no evidence, as a share of the scale."""


def evidence(friends: Ints, further: Ints, raters: Ints) -> Floats:
    """How much is known about a film, counted in friends' ratings. Strangers add less, and only so much."""
    from_further = np.minimum(FURTHER_WORTH * further, MOST_FROM_FURTHER)
    return friends + from_further + np.minimum(CROWD_WORTH * raters, MOST_FROM_CROWD)


def choose_picks(forecaster: Forecaster, seen: Ints, count: int, candidates: int = CANDIDATES) -> Forecasts:
    """The best films that someone else has rated, leaving out the owner's rated films and `seen`."""
    films, friends, further, rough = _rough_estimates(forecaster, seen)
    if len(films) > candidates:
        best = np.argsort(-_merit(forecaster, films, rough, friends, further), kind="stable")[:candidates]
        films, friends, further = films[best], friends[best], further[best]
    forecasts = forecaster.forecast(films)
    merit = _merit(forecaster, films, forecasts["stars"], friends, further)
    return forecasts[np.lexsort((films, -forecasts["stars"], -merit))[:count]]


def _merit(forecaster: Forecaster, films: Ints, stars: Floats, friends: Ints, further: Ints) -> Floats:
    raters = np.maximum(forecaster.raters(films), friends + further)
    known = evidence(friends, further, raters)
    belief = known / (known + HALF_BELIEF)
    believed = np.minimum(stars, belief * stars + (1 - belief) * forecaster.baseline(films))
    believed = np.where(raters > 1, believed, np.minimum(believed, forecaster.usual))  # one rating lifts nothing
    low, high = forecaster.snapshot.scale
    return believed - DOUBT * (high - low) / np.sqrt(1 + known)


def _rough_estimates(forecaster: Forecaster, seen: Ints) -> tuple[Ints, Ints, Ints, Floats]:
    """The films that could be picked, their raters among friends and further out, and a weighted mean rating."""
    ratings = forecaster.ratings
    films = np.union1d(np.flatnonzero(forecaster.snapshot.films["raters"]), ratings.indices)
    films = films[positions(films, np.append(forecaster.own_films, seen)) < 0]
    at = positions(ratings.indices, films)
    film, stars, by_friend = at[at >= 0], ratings.data[at >= 0], forecaster.is_friend[row_numbers(ratings)][at >= 0]
    friends, further = (np.bincount(film[whose], minlength=len(films)) for whose in (by_friend, ~by_friend))
    weights = np.where(by_friend, 1, FURTHER_WORTH / np.sqrt(np.maximum(further[film], 1)))
    total = np.bincount(film, weights * stars, len(films)) + forecaster.baseline(films)
    rough = total / (np.bincount(film, weights, len(films)) + 1)
    rated_by_others = forecaster.raters(films) + friends + further > 0
    return films[rated_by_others], friends[rated_by_others], further[rated_by_others], rough[rated_by_others]
