"""Forecasts joined with today's names and ratings.

Friends and films are looked up as a page is read, so what has been deleted or hidden leaves explanations at once.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from math import isnan
from typing import Any

from django.db.models import Avg, OuterRef, QuerySet, Subquery

from filmtrust.accounts.models import Member
from filmtrust.core.prepared import fetch, fetch_first
from filmtrust.films.models import Film
from filmtrust.films.selectors import films_by_id
from filmtrust.ratings.models import Rating
from filmtrust.ratings.selectors import friends_ratings, own_stars
from filmtrust.recommendations.genres import levels_for_genres
from filmtrust.recommendations.reasons import ENOUGH_REASONS, NAMED_FRIENDS, Opinion, Reason, Tag, explain
from filmtrust.recommendations.tags import tag_words
from filmtrust.trust.levels import DEFAULT_LEVEL, DISTRUST
from filmtrust.trust.models import Link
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
    if not len(forecasts):
        return []
    film_ids, walks = forecasts["film"].tolist(), forecasts["walk"]
    mentioned = list({*film_ids, *forecasts["resembles"].ravel().tolist()})
    films, mine = films_by_id(mentioned), own_stars(member, mentioned)
    friends = _friends_opinions(member, film_ids, forecasts["genres"])
    resembling = {
        film: [Opinion(films[pk], mine[pk]) for pk in alike if pk in mine and pk in films]
        for film, alike in zip(film_ids, forecasts["resembles"].tolist(), strict=True)
    }
    has_further = walks["further"]["people"] > 0
    reasons = has_further.astype(int) + [bool(friends[film]) + bool(resembling[film]) for film in film_ids]
    tags = _tags(member, forecasts["film"][(forecasts["kin"]["tag"] != 0) & (reasons < ENOUGH_REASONS)].tolist())
    strangers = forecasts["raters"] + forecasts["background"]["raters"] * ~forecasts["is_walk"]
    known = evidence(walks["friends"]["people"], walks["further"]["people"], strangers)
    predictions = []
    for forecast, walk, film, amount in zip(forecasts, walks, film_ids, known.tolist(), strict=True):
        if film not in films:
            continue
        resembled, tag = resembling[film], tags.get((film, forecast["kin"]["tag"]))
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
    usual = words and fetch_first(
        lambda: (
            Rating.objects.filter(member=member)
            .values("member")
            .annotate(usual=Avg("stars"))
            .values_list("usual", flat=True)
        )
    )
    return {key: Tag(*tag, usual) for key, tag in words.items() if usual}


def _sureness(confidence: float | None, known: float, *, is_personal: bool) -> Sureness:
    """However many strangers agree, it takes a friend or the member's own films to be confident."""
    if confidence is None or confidence < 0.7 or known < 2:
        return Sureness.A_GUESS
    return Sureness.CONFIDENT if is_personal and confidence >= 0.85 and known >= 5 else Sureness.FAIRLY_SURE


def _friends_opinions(member: Member, film_ids: list[int], genres: Ints) -> dict[int, list[Opinion]]:
    """For each film, what the member's friends gave it, from the most trusted on it. The distrusted are left out."""
    opinions: dict[int, list[Opinion]] = defaultdict(list)
    if not (rows := fetch(lambda: _with_levels(member, film_ids))):
        return opinions
    by_genre = dict(zip(film_ids, levels_for_genres(member, genres), strict=True))
    levels = [by_genre[film].get(friend) or overall or DEFAULT_LEVEL for film, friend, overall, *_ in rows]
    friends: dict[int, Member] = {}
    for level, (film, pk, _, username, name, stars) in sorted(
        zip(levels, rows, strict=True), key=lambda pair: (-pair[0], pair[1][3])
    ):
        if level != DISTRUST:
            if len(opinions[film]) < NAMED_FRIENDS and pk not in friends:
                friends[pk] = Member(pk=pk, username=username, display_name=name)
            opinions[film].append(Opinion(friends.get(pk, ""), stars))
    return opinions


def _with_levels(member: Member, film_ids: list[int]) -> QuerySet[Rating, tuple[Any, ...]]:
    level = Subquery(Link.objects.filter(truster=member, trusted=OuterRef("member")).values("level"))
    ratings = friends_ratings(member).filter(film__in=film_ids)
    return ratings.values_list("film", "member", level, "member__username", "member__display_name", "stars")
