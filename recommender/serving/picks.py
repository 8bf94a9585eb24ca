"""Ranks films by the rating we can stand behind: the prediction, discounted where the evidence is thin."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from recommender.arrays import Flags, Floats, Ints, positions, row_numbers, sigmoid
from recommender.serving.forecast import Forecaster, Forecasts
from recommender.serving.standpoint import Method
from recommender.serving.variety import VARIETY, kinship, varied

Sieve: TypeAlias = Callable[[Ints], Ints]
"""From some films' ids, those of them that are wanted."""

CANDIDATES = 400
"""Only this many films, the best by a rough estimate, are scored in full."""
MOST_VARIED = 160
"""Of those, the best that are put in a varied order."""
FIRST_SIFTED = 1000

FURTHER_WORTH, MOST_FROM_FURTHER = 0.3, 3.0
CROWD_WORTH, MOST_FROM_CROWD = 0.1, 2.0
HALF_BELIEF = 3.0
"""The evidence at which a walk and the baseline count equally."""
DOUBT = 0.2
"""The discount on a film with no evidence. This and the next two are shares of the scale."""
MOST_FROM_APPEAL = 0.1
POOR_UNDER = (1 / 2, 2 / 3)
"""A prediction is poor if it is under the member's usual rating, held between these."""


class Candidates(NamedTuple):
    films: Ints
    numbers: Ints
    friends: Ints
    """With `further`, how many in the circle rated each."""
    further: Ints
    raters: Ints
    """Members or background raters."""
    baseline: Floats
    appeal: Floats
    """From 0 to 1."""

    def only(self, at: Ints | Flags) -> "Candidates":
        return Candidates._make(column[at] for column in self)


def evidence(friends: Ints, further: Ints, raters: Ints) -> Floats:
    """How much is known about a film, counted in friends' ratings. Strangers add less, and only so much."""
    from_further = np.minimum(FURTHER_WORTH * further, MOST_FROM_FURTHER)
    return friends + from_further + np.minimum(CROWD_WORTH * raters, MOST_FROM_CROWD)


def choose_picks(
    forecaster: Forecaster,
    seen: Ints,
    count: int,
    candidates: int = CANDIDATES,
    *,
    skip: int = 0,
    sieve: Sieve | None = None,
    variety: float = VARIETY,
) -> Forecasts:
    """The best `count` films that someone else has rated, less the first `skip`. None is rated or in `seen`."""
    pool, rough = gather_candidates(forecaster, seen)
    ranked = np.argsort(-_merit(forecaster, pool, rough), kind="stable")
    pool = pool.only(ranked[sifted(pool.films[ranked], sieve, candidates)])
    if forecaster.method in (Method.BLEND, Method.BASELINE):  # only the picks themselves need a walk
        order = _order(forecaster, pool, forecaster.stars(pool.films), count, variety)
        return forecaster.forecast(pool.films[order[skip:]])
    forecasts = forecaster.forecast(pool.films)
    if forecaster.method is Method.NETWORK_ALONE:
        pool, forecasts = pool.only(forecasts["is_walk"]), forecasts[forecasts["is_walk"]]
    return forecasts[_order(forecaster, pool, forecasts["stars"], count, variety)[skip:]]


def sifted(films: Ints, sieve: Sieve | None, count: int) -> Ints:
    """The positions of the first `count` films that pass. The sieve is asked about few at first, then ever more."""
    if sieve is None:
        return np.arange(min(count, len(films)))
    passed, start, stop = np.zeros(len(films), bool), 0, FIRST_SIFTED
    while start < len(films) and passed.sum() < count:
        passed[start:stop] = np.isin(films[start:stop], sieve(films[start:stop]))
        start, stop = stop, 4 * stop
    return np.flatnonzero(passed)[:count]


def _order(forecaster: Forecaster, pool: Candidates, stars: Floats, count: int, variety: float) -> Ints:
    merit, (low, high) = _merit(forecaster, pool, stars), forecaster.snapshot.scale
    order = np.lexsort((pool.films, -stars, -merit))
    good = order[~_is_poor(forecaster, stars[order])][:MOST_VARIED]
    kin = kinship(forecaster.labels(pool.numbers[good]), forecaster.snapshot.audiences(pool.numbers[good]))
    return np.append(good[varied(merit[good], variety * (high - low) * kin, count)], order[len(good) :])[:count]


def _is_poor(forecaster: Forecaster, stars: Floats) -> Flags:
    low, high = forecaster.snapshot.scale
    least, most = (low + share * (high - low) for share in POOR_UNDER)
    return stars < min(max(forecaster.usual, least), most)


def _merit(forecaster: Forecaster, pool: Candidates, stars: Floats) -> Floats:
    """Poor predictions come after all others, in order of stars, so being well known never lifts one."""
    low, high = forecaster.snapshot.scale
    raters = np.maximum(pool.raters, pool.friends + pool.further)
    known, believed = evidence(pool.friends, pool.further, raters), stars
    if forecaster.method is not Method.BLEND:  # a walk does not weigh its evidence
        belief = known / (known + HALF_BELIEF)
        believed = np.minimum(stars, belief * stars + (1 - belief) * pool.baseline)
    believed = np.where(raters > 1, believed, np.minimum(believed, forecaster.usual))  # one rating lifts nothing
    merit = believed + (high - low) * (MOST_FROM_APPEAL * pool.appeal * (raters > 1) - DOUBT / np.sqrt(1 + known))
    return np.where(_is_poor(forecaster, stars), stars - 2 * (high - low), merit)


def gather_candidates(forecaster: Forecaster, seen: Ints) -> tuple[Candidates, Floats]:
    """The films that could be picked, and a rough prediction for each."""
    ratings, is_friend = forecaster.heard_ratings(), forecaster.walker.is_friend
    size = len(forecaster.ids)
    by_friend = is_friend[row_numbers(ratings)]
    friends, further = (np.bincount(ratings.indices[whose], minlength=size) for whose in (by_friend, ~by_friend))
    raters = forecaster.raters(np.arange(size), background=forecaster.method is not Method.NETWORK_ALONE)
    is_candidate = (raters + friends + further > 0) & ~np.isin(forecaster.ids, seen)
    is_candidate[forecaster.own_films] = False
    films = np.flatnonzero(is_candidate)

    guess = baseline = forecaster.baseline(forecaster.ids[films])
    appeal = np.zeros(len(films))
    if forecaster.method is Method.BLEND:
        guess = guess + forecaster.blender.leanings(films)
        appealing, odds = forecaster.blender.appeal()
        at = positions(appealing, films)
        appeal[at[at >= 0]] = sigmoid(odds - odds.sum() / max(1, len(odds)))[at >= 0]
    weights = np.where(by_friend, 1, FURTHER_WORTH / np.sqrt(np.maximum(further[ratings.indices], 1)))
    total, weight = (np.bincount(ratings.indices, values, size)[films] for values in (weights * ratings.data, weights))
    pool = Candidates(forecaster.ids[films], films, friends[films], further[films], raters[films], baseline, appeal)
    return pool, (total + guess) / (weight + 1)
