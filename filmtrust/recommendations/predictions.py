"""Forecasts joined with today's names and ratings.

Friends and films are looked up as a page is read, so what has been deleted or hidden leaves explanations at once.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from math import isnan
from typing import Any

import numpy as np

from filmtrust.accounts.models import Member
from filmtrust.films.models import Film
from filmtrust.films.selectors import listed_films
from filmtrust.ratings.selectors import friends_ratings, own_stars
from filmtrust.recommendations.reasons import Opinion, Reason, explain
from filmtrust.trust.levels import DISTRUST
from filmtrust.trust.selectors import own_levels
from recommender.serving.forecast import PARTS, Forecasts
from recommender.serving.picks import evidence


class Sureness(IntEnum):
    A_GUESS = 1
    FAIRLY_SURE = 2
    CONFIDENT = 3

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Part:
    """One of the places where the answer came from."""

    kind: str
    share: float
    stars: float


@dataclass(frozen=True)
class Prediction:
    film: Film
    stars: float
    confidence: float | None
    """How far the ratings behind it agree, from 0 to 1. None where it is the baseline."""
    sureness: Sureness
    """Agreement and the amount of evidence, together."""
    raters: int
    """How many people in the member's network rated the film."""
    reasons: list[Reason]
    parts: list[Part]
    own_stars: float | None


def rounded(stars: Any) -> float:
    return round(float(stars), 2)


def describe(member: Member, forecasts: Forecasts) -> list[Prediction]:
    """Predictions in the order of the forecasts, leaving out films that are gone."""
    film_ids = forecasts["film"].tolist()
    mentioned = np.union1d(forecasts["film"], forecasts["resembles"]).tolist()
    films, mine = listed_films().in_bulk(mentioned), own_stars(member, mentioned)
    friends = _friends_opinions(member, film_ids)
    known = evidence(forecasts["friends"]["people"], forecasts["further"]["people"], forecasts["raters"])
    predictions = []
    for forecast, film, amount in zip(forecasts, film_ids, known.tolist(), strict=True):
        if film not in films:
            continue
        resembled = [
            Opinion(films[pk], mine[pk]) for pk in forecast["resembles"].tolist() if pk in mine and pk in films
        ]
        confidence = None if isnan(forecast["confidence"]) else rounded(forecast["confidence"])
        parts = [Part(kind, rounded(forecast[kind]["share"]), rounded(forecast[kind]["stars"])) for kind in PARTS]
        predictions.append(
            Prediction(
                film=films[film],
                stars=rounded(forecast["stars"]),
                confidence=confidence,
                sureness=_sureness(confidence, amount),
                raters=int(forecast["friends"]["people"] + forecast["further"]["people"]),
                reasons=explain(forecast, friends[film], resembled),
                parts=[part for part in parts if part.share],
                own_stars=mine.get(film),
            )
        )
    return predictions


def _sureness(confidence: float | None, known: float) -> Sureness:
    if confidence is None or confidence < 0.6 or known < 2:
        return Sureness.A_GUESS
    return Sureness.CONFIDENT if confidence >= 0.85 and known >= 5 else Sureness.FAIRLY_SURE


def _friends_opinions(member: Member, film_ids: Sequence[int]) -> dict[int, list[Opinion]]:
    """For each film, what the member's friends gave it, from the most trusted. The distrusted are left out."""
    levels = own_levels(member)
    columns = ("film", "stars", "member", "member__username", "member__display_name")
    rows = friends_ratings(member).filter(film__in=film_ids).values_list(*columns)
    friends: dict[int, Member] = {}
    opinions = defaultdict(list)
    for film, stars, pk, username, name in sorted(rows, key=lambda row: (-levels.get(row[2], 0), row[3])):
        if levels.get(pk, DISTRUST) != DISTRUST:
            friends[pk] = friends.get(pk) or Member(pk=pk, username=username, display_name=name)
            opinions[film].append(Opinion(friends[pk], stars))
    return opinions
