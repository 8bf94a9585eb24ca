"""People to follow, from the ratings and follows that a member may see today.

No level, reputation or site-wide figure is read. The member's own distrust only leaves people out.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import log1p
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Abs, Coalesce

from filmtrust.accounts.models import Member
from filmtrust.affinity.comparison import Agreement
from filmtrust.affinity.follows import between, members_by_id, most_followed
from filmtrust.affinity.foresight import cosine
from filmtrust.affinity.models import Advice, Dismissal
from filmtrust.affinity.pairs import FAVOURITE, Pairs, pairs_with
from filmtrust.core.columns import plain
from filmtrust.core.grouping import by_first
from filmtrust.core.prepared import Sql, fetch, fetch_sql
from filmtrust.films.models import Film
from filmtrust.films.selectors import films_in_order
from filmtrust.ratings.models import Rating
from filmtrust.trust.levels import DISTRUST
from filmtrust.trust.models import Link
from filmtrust.trust.visibility import follower_ids, visible_members

CANDIDATES = 20
"""From each of three sources. Then `LATEST` followers are added."""
INTRODUCERS = 100
TELLING_FILMS = 60
RATERS_PER_FILM = 50
LATEST = 10
LATEST_RATINGS = 1_000
DOUBT = 15
"""A correlation over this many films counts for half."""
ALIKE = 0.08
"""How high the doubted correlation must be to give as a reason."""
UNLIKE = -0.1

_SAME = """FROM ratings_rating same
    WHERE same.film_id = mine.film AND same.private = FALSE AND same.stars = mine.stars
    AND (SELECT TRUE FROM ({strangers}) stranger WHERE stranger.id = same.member_id)
    ORDER BY same.id DESC LIMIT %s"""
_LIKE_MINDS = {
    "postgresql": f"SELECT film, member_id FROM ({{mine}}) mine, LATERAL (SELECT member_id {_SAME}) theirs",
    "sqlite": f"""SELECT film, member_id FROM ({{mine}}) mine CROSS JOIN ratings_rating theirs
        WHERE theirs.id IN (SELECT id {_SAME})""",
}


@dataclass(frozen=True)
class Suggestion:
    member: Member
    ratings: int
    shared: int
    """How many films both have rated."""
    agreement: Agreement | None
    """Only where it is good enough to be a reason."""
    both_love: list[Film]
    introducers: list[Member]
    """The first few of the member's friends who follow them."""
    more_introducers: int
    is_follower: bool


def people_to_follow(member: Member, most: int) -> list[Suggestion]:
    """The best first. Where there is no better reason, it is how many films they have rated."""
    introducing = fetch(lambda: _introducers(member))
    candidates = {
        *(fetch(lambda: most_followed(_introductions(member, introducing))[:CANDIDATES]) if introducing else []),
        *_like_minds(member),
        *_busy_raters(member),
        *fetch(lambda: _admirers(member).order_by("-pk")[:LATEST]),
    }
    followers = set(
        fetch(lambda: member.links_in.filter(truster__in=candidates, following=True).values_list("truster", flat=True))
    )
    follows = fetch(lambda: between(introducing, candidates).values_list("truster", "trusted"))
    place = {friend: at for at, friend in enumerate(introducing)}
    introducers = by_first((candidate, friend) for friend, candidate in sorted(follows, key=lambda one: place[one[0]]))
    pairs = pairs_with(member, candidates)
    likeness = {pk: _likeness(pairs[pk]) for pk in candidates}

    def score(pk: int) -> float:
        return likeness[pk] + 0.1 * log1p(len(introducers[pk])) + 0.05 * (pk in followers)

    fitting = (pk for pk in candidates if likeness[pk] > UNLIKE)
    best = sorted(fitting, key=lambda pk: (-score(pk), -len(pairs[pk]), pk))[:most]
    loved = {pk: _both_love(pairs[pk]) for pk in best}
    films = {film.pk: film for film in films_in_order(film for some in loved.values() for film in some)}
    ratings = dict(
        fetch(
            lambda: (
                Rating.objects.visible_to(member).filter(member__in=best).values_list("member").annotate(Count("film"))
            )
        )
    )
    named = members_by_id([*best, *(friend for pk in best for friend in introducers[pk][:2])])
    return [
        Suggestion(
            member=named[pk],
            ratings=ratings.get(pk, 0),
            shared=len(pairs[pk]),
            agreement=Agreement.of(pairs[pk]) if likeness[pk] >= ALIKE else None,
            both_love=[films[film] for film in loved[pk] if film in films],
            introducers=[named[friend] for friend in introducers[pk][:2] if friend in named],
            more_introducers=len(introducers[pk][2:]),
            is_follower=pk in followers,
        )
        for pk in best
        if pk in named
    ]


def has_dismissed_people(member: Member) -> bool:
    return bool(fetch(lambda: visible_members(member).filter(pk__in=_dismissed(member)).values("pk")[:1]))


def _dismissed(member: Member) -> QuerySet[Dismissal, Any]:
    return Dismissal.objects.filter(member=member, advice=Advice.FOLLOW).values("about")


def _strangers(member: Member) -> QuerySet[Member]:
    """Everyone who may be suggested."""
    others = visible_members(member).exclude(pk=member.pk)
    return others.exclude(pk__in=member.links_out.values("trusted")).exclude(pk__in=_dismissed(member))


def _admirers(member: Member) -> QuerySet[Member, int]:
    return _strangers(member).filter(pk__in=follower_ids(member)).values_list("pk", flat=True)


def _introducers(member: Member) -> QuerySet[Member, int]:
    """The latest friends who are not distrusted, by name, if their profiles may be seen."""
    friends = member.links_out.filter(following=True).exclude(level=DISTRUST).order_by("-pk").values("trusted")
    return (
        visible_members(member).filter(pk__in=friends[:INTRODUCERS]).order_by("username").values_list("pk", flat=True)
    )


def _introductions(member: Member, friends: list[int]) -> QuerySet[Link]:
    # For EXISTS or a join, PostgreSQL would read every member.
    stranger = Subquery(_strangers(member).filter(pk=OuterRef("trusted")).values("pk"))
    return Link.objects.alias(stranger=stranger).filter(truster__in=friends, following=True, stranger__isnull=False)


def _like_minds(member: Member) -> list[int]:
    """Those who gave the same stars as the member's strongest opinions. The fewer who did, the more it counts."""

    def write() -> Sql:
        opinions = member.ratings.annotate(strength=Abs(F("stars") - 3.25)).order_by("-strength")
        weakest = Coalesce(Subquery(opinions.values("strength")[TELLING_FILMS - 1 : TELLING_FILMS]), 0.0)
        popularity = Subquery(Film.objects.filter(pk=OuterRef("film")).values("popularity"))
        telling = opinions.filter(strength__gte=weakest).order_by("-strength", popularity, "-pk")
        mine, my_values = plain(telling.values("film", "stars")[:TELLING_FILMS])
        others, their_values = plain(_strangers(member).values("id"))
        return _LIKE_MINDS[connection.vendor].format(mine=mine, strangers=others), [
            *my_values,
            *their_values,
            RATERS_PER_FILM,
        ]

    rows = sorted(fetch_sql(write))
    raters, scores = Counter(film for film, _ in rows), defaultdict[int, float](float)
    for film, rater in rows:
        scores[rater] += raters[film] ** -0.5
    return sorted(scores, key=lambda pk: (-scores[pk], pk))[:CANDIDATES]


def _busy_raters(member: Member) -> list[int]:
    """So that a newcomer with no ratings and no friends has somewhere to start."""
    rows = slice(LATEST_RATINGS)

    def latest() -> Any:
        vouched = _strangers(member).filter(pk=OuterRef("member"), is_vouched=True)
        return Rating.objects.pooled().filter(Exists(vouched)).order_by("-pk").values_list("member", flat=True)[rows]

    counts = Counter(fetch(latest))
    return [pk for pk, _ in counts.most_common(CANDIDATES)]


def _likeness(pairs: Pairs) -> float:
    """The correlation of our ratings, doubted where they are few."""
    if not len(pairs):
        return 0
    mine, theirs = pairs["mine"], pairs["theirs"]
    return cosine(mine - mine.mean(), theirs - theirs.mean()) * len(pairs) / (len(pairs) + DOUBT)


def _both_love(pairs: Pairs) -> list[int]:
    loved = pairs[np.minimum(pairs["mine"], pairs["theirs"]) >= FAVOURITE]
    return list(loved["film"][np.lexsort((-loved["film"], -loved["mine"] - loved["theirs"]))[:2]].tolist())
