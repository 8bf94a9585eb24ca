"""Who is going to a night, and what of theirs it may read: never anything private."""

from collections.abc import Collection
from typing import Any

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet

from filmtrust.core.prepared import fetch, fetch_first
from filmtrust.nights.models import Guest, Night, Reply
from filmtrust.ratings.models import ListItem, Rating, Viewing
from filmtrust.recommendations.snapshots import current_build
from filmtrust.trust.models import Block


def guests() -> QuerySet[Guest]:
    """Whatever their reply. A guest is out while suspended, or while there is a block between them and the host."""
    guest, host = OuterRef("member"), OuterRef("night__host")
    at_odds = Block.objects.filter(Q(blocker=guest, blocked=host) | Q(blocker=host, blocked=guest))
    return Guest.objects.filter(~Exists(at_odds), member__is_active=True).select_related("member").order_by("pk")


def party_of(night: Night) -> QuerySet[Guest]:
    return guests().filter(night=night, reply=Reply.GOING)


def shared_wants(members: Collection[int]) -> QuerySet[ListItem, tuple[int, int]]:
    """(film, member) for the watchlists that are not private."""
    items = ListItem.objects.filter(
        film_list__member__in=members, film_list__is_watchlist=True, film_list__private=False
    )
    return items.values_list("film", "film_list__member")


def shared_sightings(members: Collection[int], films: Collection[int] | None = None) -> set[tuple[int, int]]:
    """(film, member) for the ratings and viewings that are not private."""
    people, ids = list(members), None if films is None else list(films)
    return set(fetch(lambda: _sightings(people, ids)))


def _sightings(members: list[int], films: list[int] | None) -> QuerySet[Any, tuple[int, int]]:
    among = {} if films is None else {"film__in": films}
    rated, logged = (
        entries.pooled().filter(member__in=members, **among).values_list("film", "member")
        for entries in (Rating.objects, Viewing.objects)
    )
    return rated.union(logged, all=True)


def state_of_shared_data(members: Collection[int]) -> str:
    """Changes with each build and with these members' shared watchlists. Nothing secret can change it."""
    build, people = current_build(), list(members)
    wants = fetch_first(
        lambda: (
            shared_wants(people)
            .values("film_list__private")
            .annotate(count=Count("pk"), last=Max("pk"))
            .values_list("count", "last")
        )
    )
    count, last = wants or (0, None)
    return f"{build.pk if build else 0} {count} {last}"
