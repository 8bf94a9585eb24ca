"""Films on which a member and the crowd part ways."""

import numpy as np

from recommender.arrays import Floats, Ints, ratio, row_numbers
from recommender.serving.forecast import Forecaster, Forecasts
from recommender.serving.picks import gather_candidates
from recommender.serving.sieve import EVERYTHING, Sieve

CANDIDATES = 120
LEAST_CROWD = 3
"""Raters, not counting the member's friends."""
LEAST_BACKGROUND = 20
LOVED, LUKEWARM = 4.0, 3.7
"""In stars: the least that friends give a film they love, and the most that the crowd gives one that it does not."""
ACCLAIMED, ACCLAIMED_ELSEWHERE = 3.7, 4.0
DISLIKED = 3.1
LEAST_GAP = 0.5


def overlooked(forecaster: Forecaster, seen: Ints, wanted: slice, sieve: Sieve = EVERYTHING) -> Forecasts:
    """Films that the member's friends love and the crowd does not, from the widest gap that most friends share.

    The member's own prediction has to side with the friends, so one who is barely trusted lifts nothing.
    """
    pool, _ = gather_candidates(forecaster, seen, sieve)
    members = forecaster.snapshot.films[forecaster.snapshot.film_rows(pool.numbers)]["members"]
    ratings, is_friend = forecaster.heard
    by_friends = ratings.data * is_friend[row_numbers(ratings)]
    gap = (
        ratio(np.bincount(ratings.indices, by_friends, len(forecaster.ids))[pool.numbers], pool.friends)
        - members["average"]
    )
    possible = (pool.friends > 0) & (members["raters"] - pool.friends >= LEAST_CROWD) & (members["average"] <= LUKEWARM)
    films, average = pool.films[possible], members["average"][possible]
    best = sieve.best(films, gap[possible], CANDIDATES)
    found = forecaster.forecast(films[best][forecaster.stars(films[best]) >= np.maximum(average[best], DISLIKED)])
    friends = found["walk"]["friends"]
    gap = friends["stars"] - found["average"]
    kept = (friends["stars"] >= LOVED) & (gap >= LEAST_GAP)
    order = np.argsort(-gap * friends["people"] / (friends["people"] + 1), kind="stable")
    return found[order[kept[order]][wanted]]


def overrated(forecaster: Forecaster, seen: Ints, wanted: slice, sieve: Sieve = EVERYTHING) -> Forecasts:
    """Acclaimed films that the member should dislike, even by their own standards, from the widest gap."""
    pool, rough = gather_candidates(forecaster, seen, sieve)
    known = forecaster.snapshot.films[forecaster.snapshot.film_rows(pool.numbers)]
    acclaim = _acclaim(known["members"]["raters"], known["members"]["average"], known["background"])
    possible = acclaim >= ACCLAIMED
    best = np.flatnonzero(possible)[sieve.best(pool.films[possible], (acclaim - rough)[possible], CANDIDATES)]
    films, stars = pool.films[best], forecaster.stars(pool.films[best])
    gap = (
        _acclaim(forecaster.raters(pool.numbers[best]), known["members"]["average"][best], known["background"][best])
        - stars
    )
    kept = (stars <= min(DISLIKED, forecaster.usual)) & (gap >= LEAST_GAP)
    order = np.argsort(-gap, kind="stable")
    return forecaster.forecast(films[order[kept[order]][wanted]])


def _acclaim(raters: Ints, average: Floats, background: Floats) -> Floats:
    """The members' average, or with too few of them the background's, if that is high. Otherwise it is NaN."""
    is_hailed = (background["raters"] >= LEAST_BACKGROUND) & (background["average"] >= ACCLAIMED_ELSEWHERE)
    return np.where(raters >= LEAST_CROWD, average, np.where(is_hailed, background["average"], np.nan))
