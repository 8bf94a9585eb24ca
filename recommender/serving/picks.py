"""Ranks films by the rating we can stand behind: the prediction, discounted where the evidence is thin."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Flags, Floats, Ints, row_sizes
from recommender.data import Scale
from recommender.serving.forecast import Forecaster, Forecasts
from recommender.serving.sieve import EVERYTHING, Sieve
from recommender.serving.standpoint import Method
from recommender.serving.variety import VARIETY, kinship, varied

CONTENDERS = 600
"""Beside the films that the member's network has rated or that appeal to them, so many of the generally best."""
FOR_A_CHECK = 10
"""Where a sieve has a check, which most may fail, so many times more."""
CANDIDATES = 400
"""Only this many films, the best by a rough estimate, are scored in full."""
MOST_VARIED = 160
"""Of those, the best that are put in a varied order."""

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
    """With `further`, how many of those whom the member hears rated each."""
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


def general_ranking(films: NDArray[np.void], scale: Scale) -> Ints:
    """From a snapshot's table of films, their numbers in the order of merit for a member with no ratings or friends."""
    raters = films["members"]["raters"] + films["background"]["raters"]
    nobody = np.zeros_like(raters)
    bias = np.where(raters > 1, films["bias"], np.minimum(films["bias"], 0))
    doubt = (scale.high - scale.low) * DOUBT / np.sqrt(1 + evidence(nobody, nobody, raters))
    return np.argsort(doubt - bias, kind="stable").astype(np.int32)


def choose_picks(
    forecaster: Forecaster,
    seen: Ints,
    count: int,
    candidates: int = CANDIDATES,
    *,
    skip: int = 0,
    sieve: Sieve = EVERYTHING,
    variety: float = VARIETY,
    contenders: int = CONTENDERS,
) -> Forecasts:
    """The best `count` films that someone else has rated, less the first `skip`. None is rated or in `seen`."""
    pool, rough = gather_candidates(forecaster, seen, sieve, contenders)
    pool = pool.only(sieve.best(pool.films, _merit(forecaster, pool, rough), candidates))
    if not forecaster.method.walks:  # only the picks themselves need a walk
        order = _order(forecaster, pool, forecaster.stars(pool.films), count, variety)
        return forecaster.forecast(pool.films[order[skip:]])
    forecasts = forecaster.forecast(pool.films)
    if forecaster.method is Method.NETWORK_ALONE:
        pool, forecasts = pool.only(forecasts["is_walk"]), forecasts[forecasts["is_walk"]]
    return forecasts[_order(forecaster, pool, forecasts["stars"], count, variety)[skip:]]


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


def gather_candidates(
    forecaster: Forecaster, seen: Ints, sieve: Sieve = EVERYTHING, contenders: int = CONTENDERS
) -> tuple[Candidates, Floats]:
    """The films that could be picked, and a rough prediction for each."""
    (ratings, is_friend), likings = forecaster.heard, forecaster.standpoint.likings
    size, seen = len(forecaster.ids), forecaster.numbers(seen)
    is_open = sieve.allows(forecaster)
    is_open[forecaster.own_films] = is_open[seen[seen < size]] = False
    ranked = forecaster.snapshot.ranked
    if sieve is EVERYTHING:
        ranked = ranked[: contenders + len(seen) + len(forecaster.own_films)]
    elif sieve.check:
        contenders *= FOR_A_CHECK
    is_candidate = np.zeros(size, bool)
    is_candidate[ranked[is_open[ranked]][:contenders]] = is_candidate[ratings.indices] = True
    is_candidate[likings.appealing] = True
    films = np.flatnonzero(is_candidate & is_open)

    # The last place takes the ratings of films that are no candidates.
    places = np.full(size, len(films), np.intp)
    places[films] = np.arange(len(films))
    cells = 2 * places[ratings.indices] + np.repeat(is_friend, row_sizes(ratings))
    (further, friends), (by_further, by_friends) = (
        np.bincount(cells, values, 2 * len(films) + 2).reshape(-1, 2)[:-1].T for values in (None, ratings.data)
    )
    raters = forecaster.raters(films, background=forecaster.method is not Method.NETWORK_ALONE)
    guess = baseline = forecaster.baseline(films)
    appeal = np.zeros(len(films) + 1)
    if forecaster.method is Method.BLEND:
        guess = guess + forecaster.blender.leanings(films)
        appeal[places[likings.appealing]] = likings.appeal
    worth = FURTHER_WORTH / np.sqrt(np.maximum(further, 1))
    rough = (by_friends + worth * by_further + guess) / (friends + worth * further + 1)
    pool = Candidates(forecaster.ids[films], films, friends, further, raters, baseline, appeal[:-1])
    is_rated = raters + friends + further > 0
    return (pool, rough) if is_rated.all() else (pool.only(is_rated), rough[is_rated])
