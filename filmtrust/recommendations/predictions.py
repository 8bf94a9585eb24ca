"""Forecasts joined with today's names and ratings.

Friends and films are looked up as a page is read, so what has been deleted or hidden leaves explanations at once.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from math import isnan
from typing import Any

import numpy as np
from django.db.models import Avg

from filmtrust.accounts.models import Member
from filmtrust.films.models import Film
from filmtrust.films.selectors import listed_films
from filmtrust.ratings.selectors import friends_ratings, own_stars
from filmtrust.recommendations.genres import levels_for_genres
from filmtrust.recommendations.reasons import Opinion, Reason, Tag, explain
from filmtrust.recommendations.tags import tag_words
from filmtrust.trust.levels import DISTRUST
from filmtrust.trust.selectors import own_levels
from recommender.arrays import Ints
from recommender.serving.forecast import PARTS, Forecasts
from recommender.serving.grain import LEAST_CROWD
from recommender.serving.picks import evidence
from recommender.serving.walker import ENDINGS


class Sureness(IntEnum):
    A_GUESS = 1
    FAIRLY_SURE = 2
    CONFIDENT = 3

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Source:
    """One of the places where the network's answer came from."""

    kind: str
    share: float
    stars: float


@dataclass(frozen=True)
class Prediction:
    film: Film
    stars: float
    confidence: float | None
    """From 0 to 1, and higher the narrower the spread of likely ratings. None where it is the baseline."""
    sureness: Sureness
    """Confidence and the amount of evidence, together."""
    raters: int
    """How many people in the member's network rated the film."""
    reasons: list[Reason]
    own_stars: float | None
    range: tuple[float, float] | None
    """It holds four ratings in five. This and the parts are the blend's alone."""
    parts: dict[str, float]
    """They add up to `stars`."""
    network_stars: float | None
    """TrustWalker's prediction, where a walk returns. Beside another, it must rest on more than the member."""
    network_sources: list[Source]
    is_network: bool
    """Whether `stars` is that prediction."""
    average: float | None
    """Among the site's members at the last build, where there are enough for a crowd."""

    @property
    def friends_stars(self) -> float | None:
        """What the friends who rated it gave, weighted by trust."""
        return next((source.stars for source in self.network_sources if source.kind == "friends"), None)


def rounded(stars: Any) -> float:
    return round(float(stars), 2)


def describe(member: Member, forecasts: Forecasts, background: str) -> list[Prediction]:
    """Predictions in the order of the forecasts, leaving out films that are gone. `background` is its name."""
    film_ids, walks = forecasts["film"].tolist(), forecasts["walk"]
    mentioned = np.union1d(forecasts["film"], forecasts["resembles"]).tolist()
    films, mine = listed_films().in_bulk(mentioned), own_stars(member, mentioned)
    friends = _friends_opinions(member, film_ids, forecasts["genres"])
    tags = _tags(member, forecasts["film"][forecasts["kin"]["tag"] != 0].tolist())
    strangers = forecasts["raters"] + forecasts["background"]["raters"] * ~forecasts["is_walk"]
    known = evidence(walks["friends"]["people"], walks["further"]["people"], strangers)
    predictions = []
    for forecast, walk, film, amount in zip(forecasts, walks, film_ids, known.tolist(), strict=True):
        if film not in films:
            continue
        resembled = [
            Opinion(films[pk], mine[pk]) for pk in forecast["resembles"].tolist() if pk in mine and pk in films
        ]
        tag = tags.get((film, forecast["kin"]["tag"]))
        confidence, is_blend = _optional(forecast["confidence"]), not isnan(forecast["low"])
        sources = [Source(kind, rounded(walk[kind]["share"]), rounded(walk[kind]["stars"])) for kind in ENDINGS]
        heard = [source for source in sources if source.share]
        has_network = forecast["is_walk"] or any(source.kind != "own" for source in heard)
        predictions.append(
            Prediction(
                film=films[film],
                stars=rounded(forecast["stars"]),
                confidence=confidence,
                sureness=_sureness(confidence, amount, is_personal=bool(friends[film] or resembled or tag)),
                raters=int(walk["friends"]["people"] + walk["further"]["people"]),
                reasons=explain(forecast, friends[film], resembled, tag, background),
                own_stars=mine.get(film),
                range=(rounded(forecast["low"]), rounded(forecast["high"])) if is_blend else None,
                parts=rounded_parts({name: forecast[name] for name in PARTS}, forecast["stars"]) if is_blend else {},
                network_stars=_optional(walk["stars"]) if has_network else None,
                network_sources=heard,
                is_network=bool(forecast["is_walk"]),
                average=rounded(forecast["average"]) if forecast["raters"] >= LEAST_CROWD else None,
            )
        )
    return predictions


def rounded_parts(parts: Mapping[str, float], total: float, digits: int = 2) -> dict[str, float]:
    """Rounds each part up or down, so that they add up to the rounded total."""
    exact = {name: float(part) * 10**digits for name, part in parts.items()}
    units = {name: round(part) for name, part in exact.items()}
    while missing := round(round(float(total), digits) * 10**digits) - sum(units.values()):
        step = 1 if missing > 0 else -1
        units[max(exact, key=lambda name: step * (exact[name] - units[name]))] += step
    return {name: count / 10**digits for name, count in units.items()}


def _optional(number: Any) -> float | None:
    return None if isnan(number) else rounded(number)


def _tags(member: Member, film_ids: Sequence[int]) -> dict[tuple[int, int], Tag]:
    words = tag_words(film_ids)
    usual = member.ratings.aggregate(usual=Avg("stars"))["usual"] if words else None
    return {key: Tag(*tag, usual) for key, tag in words.items() if usual}


def _sureness(confidence: float | None, known: float, *, is_personal: bool) -> Sureness:
    """However many strangers agree, it takes a friend or the member's own films to be confident."""
    if confidence is None or confidence < 0.7 or known < 2:
        return Sureness.A_GUESS
    return Sureness.CONFIDENT if is_personal and confidence >= 0.85 and known >= 5 else Sureness.FAIRLY_SURE


def _friends_opinions(member: Member, film_ids: Sequence[int], genres: Ints) -> dict[int, list[Opinion]]:
    """For each film, what the member's friends gave it, from the most trusted on it. The distrusted are left out."""
    overall, by_genre = own_levels(member), dict(zip(film_ids, levels_for_genres(member, genres), strict=True))

    def level(film: int, friend: int) -> float:
        return by_genre[film].get(friend) or overall.get(friend, DISTRUST)

    columns = ("film", "member", "stars", "member__username", "member__display_name")
    rows = friends_ratings(member).filter(film__in=film_ids).values_list(*columns)
    friends: dict[int, Member] = {}
    opinions = defaultdict(list)
    for film, pk, stars, username, name in sorted(rows, key=lambda row: (-level(row[0], row[1]), row[3])):
        if level(film, pk) != DISTRUST:
            friends[pk] = friends.get(pk) or Member(pk=pk, username=username, display_name=name)
            opinions[film].append(Opinion(friends[pk], stars))
    return opinions
