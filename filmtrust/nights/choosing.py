"""The sums behind a shortlist. Tables of stars have a row for each guest, and a column for each film."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from filmtrust.core.text import fold
from filmtrust.films.facts import Facts
from filmtrust.nights.models import Verdict
from recommender.arrays import Floats, Ints

WATCHLIST_BONUS = 0.2
MOST_WATCHLISTS = 3
"""That count towards one film's bonus."""
SAME_HANDS = 0.3
"""What a film loses for each one already chosen from the same director or series."""
SAME_GENRES = 0.1
"""What it loses, at most, for sharing its genres with one."""
VERDICT_FROM = {Verdict.GREAT: 4.0, Verdict.GOOD: 3.5, Verdict.FINE: 3.0, Verdict.RISKY: 0.0}

_AFTER_THE_SERIES = re.compile(r"(: | [-–—] | (?:Part|Vol\.?|Episode) ).*| (?:\d|II|III|IV|V|VI)$")


def merits(stars: Floats, watchlists: Ints) -> Floats:
    """The least pleased guest's stars to a tenth, plus the bonus. The mean can only break ties."""
    bonus = WATCHLIST_BONUS * np.minimum(watchlists, MOST_WATCHLISTS)
    merit: Floats = stars.min(axis=0).round(1) + bonus + stars.mean(axis=0) / 100
    return merit


def verdict_on(stars: Floats) -> Verdict:
    """From one film's column."""
    return next(verdict for verdict, least in VERDICT_FROM.items() if stars.min().round(1) >= least)


class Kinship(NamedTuple):
    """What makes two films more of the same."""

    hands: frozenset[str]
    """Its directors, and its series."""
    genres: frozenset[str]

    @classmethod
    def of(cls, facts: Facts) -> "Kinship":
        series = fold(_AFTER_THE_SERIES.sub("", facts.title))
        return cls(frozenset((*facts.directors, series)), frozenset(facts.genres))


def varied(merit: Floats, films: Sequence[Kinship], kept: Sequence[int], count: int) -> list[int]:
    """The places of the `kept` films and of up to `count` more, best first. Each is marked down for those before it."""
    repeats, overlap = np.zeros(len(films)), np.zeros(len(films))
    chosen: list[int] = []
    left = list(range(len(films)))
    while left := [at for at in left if count or at in kept]:
        best = left.pop(int(np.argmax((merit - SAME_HANDS * repeats - SAME_GENRES * overlap)[left])))
        chosen.append(best)
        count -= best not in kept
        hands, genres = films[best]
        repeats += [bool(hands & film.hands) for film in films]
        overlap = np.maximum(overlap, [len(genres & film.genres) / (len(genres | film.genres) or 1) for film in films])
    return chosen
