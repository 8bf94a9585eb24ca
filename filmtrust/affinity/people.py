"""People to follow, from the ratings and follows that a member may see today.

No level, reputation or site-wide figure is read. The member's own distrust only leaves people out.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import log1p

import numpy as np
from django.db import connection
from django.db.models import Count, Exists, F, OuterRef, QuerySet
from django.db.models.functions import Abs

from filmtrust.accounts.models import Member
from filmtrust.affinity.comparison import Agreement
from filmtrust.affinity.follows import members_by_id, most_followed
from filmtrust.affinity.foresight import cosine
from filmtrust.affinity.models import Advice, Dismissal
from filmtrust.affinity.pairs import FAVOURITE, Pairs, pairs_with
from filmtrust.films.models import Film
from filmtrust.films.selectors import listed_films
from filmtrust.ratings.models import Rating
from filmtrust.trust.levels import DISTRUST
from filmtrust.trust.visibility import follower_ids, visible_follows, visible_members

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

_LIKE_MINDS = """
SELECT mine.film, theirs.member_id FROM ({mine}) mine CROSS JOIN ratings_rating theirs WHERE theirs.id IN (
    SELECT same.id FROM ratings_rating same
    WHERE same.film_id = mine.film AND same.private = FALSE AND same.stars = mine.stars
    AND EXISTS (SELECT 1 FROM ({strangers}) stranger WHERE stranger.id = same.member_id)
    ORDER BY same.id DESC LIMIT %s)"""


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
    strangers = _strangers(member)
    friends = member.links_out.filter(following=True).exclude(level=DISTRUST).order_by("-pk").values("trusted")
    follows = visible_follows(member).filter(truster__in=friends[:INTRODUCERS])
    admirers = strangers.filter(pk__in=follower_ids(member))
    candidates = {
        *most_followed(follows.filter(Exists(strangers.filter(pk=OuterRef("trusted")))), CANDIDATES),
        *_like_minds(member, strangers),
        *_busy_raters(strangers),
        *admirers.order_by("-pk").values_list("pk", flat=True)[:LATEST],
    }
    followers = set(admirers.filter(pk__in=candidates).values_list("pk", flat=True))
    introducers = defaultdict(list)
    introductions = follows.filter(trusted__in=candidates).order_by("truster__username")
    for friend, candidate in introductions.values_list("truster", "trusted"):
        introducers[candidate].append(friend)
    pairs = pairs_with(member, candidates)
    likeness = {pk: _likeness(pairs[pk]) for pk in candidates}

    def score(pk: int) -> float:
        return likeness[pk] + 0.1 * log1p(len(introducers[pk])) + 0.05 * (pk in followers)

    fitting = (pk for pk in candidates if likeness[pk] > UNLIKE)
    best = sorted(fitting, key=lambda pk: (-score(pk), -len(pairs[pk]), pk))[:most]
    loved = {pk: _both_love(pairs[pk]) for pk in best}
    films = listed_films().in_bulk([film for some in loved.values() for film in some])
    ratings = dict(
        Rating.objects.visible_to(member).filter(member__in=best).values_list("member").annotate(Count("film"))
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
    dismissed = Dismissal.objects.filter(member=member, advice=Advice.FOLLOW)
    return visible_members(member).filter(pk__in=dismissed.values("about")).exists()


def _strangers(member: Member) -> QuerySet[Member]:
    """Everyone who may be suggested."""
    dismissed = Dismissal.objects.filter(member=member, advice=Advice.FOLLOW).values("about")
    others = visible_members(member).exclude(pk=member.pk)
    return others.exclude(pk__in=member.links_out.values("trusted")).exclude(pk__in=dismissed)


def _like_minds(member: Member, strangers: QuerySet[Member]) -> list[int]:
    """Those who gave the same stars as the member's strongest opinions. The fewer who did, the more it counts."""
    telling = member.ratings.order_by(Abs(F("stars") - 3.25).desc(), "film__popularity", "-pk")
    mine, my_values = telling.values("film", "stars")[:TELLING_FILMS].query.sql_with_params()
    others, their_values = strangers.values("id").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(_LIKE_MINDS.format(mine=mine, strangers=others), [*my_values, *their_values, RATERS_PER_FILM])
        rows = sorted(cursor.fetchall())
    raters, scores = Counter(film for film, _ in rows), defaultdict[int, float](float)
    for film, rater in rows:
        scores[rater] += raters[film] ** -0.5
    return sorted(scores, key=lambda pk: (-scores[pk], pk))[:CANDIDATES]


def _busy_raters(strangers: QuerySet[Member]) -> list[int]:
    """So that a newcomer with no ratings and no friends has somewhere to start."""
    vouched = strangers.filter(pk=OuterRef("member"), is_vouched=True)
    latest = Rating.objects.pooled().filter(Exists(vouched)).order_by("-pk")
    counts = Counter(latest.values_list("member", flat=True)[:LATEST_RATINGS])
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
