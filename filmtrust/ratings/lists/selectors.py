from collections.abc import Iterable
from typing import Any

from django.db.models import Count, OuterRef, Prefetch, Q, QuerySet, Subquery

from filmtrust.accounts.models import Member, Viewer
from filmtrust.core.prepared import fetch
from filmtrust.films.models import Film
from filmtrust.ratings.models import FilmList, ListItem
from filmtrust.trust.selectors import friends
from filmtrust.trust.visibility import visible_members

IN_ORDER = ("position", "pk")
NEWEST_FIRST = ("-created_at", "-pk")
COVERS = 5


def visible_lists(viewer: Viewer) -> QuerySet[FilmList]:
    return FilmList.objects.named().visible_to(viewer).select_related("member")


def editable_lists(member: Member) -> QuerySet[FilmList]:
    return FilmList.objects.named().editable_by(member).select_related("member")


def lists_of(viewer: Viewer, member: Member) -> QuerySet[Any]:
    """With their covers. Members also find here the lists that they help with."""
    lists = editable_lists(member) if viewer == member else visible_lists(viewer).filter(member=member)
    return with_covers(lists).order_by(*NEWEST_FIRST)


def with_covers(lists: QuerySet[FilmList]) -> QuerySet[Any]:
    """Each with its `size`, and its first items as `covers`."""
    covers = Prefetch("items", ListItem.objects.select_related("film").order_by(*IN_ORDER)[:COVERS], to_attr="covers")
    return lists.annotate(size=Count("items")).prefetch_related(covers)


def lists_for_film(member: Member, film: Film) -> QuerySet[Any]:
    """The lists that the member can add to, each with its `film_note`, which is None if it lacks the film."""
    note = Subquery(ListItem.objects.filter(film_list=OuterRef("pk"), film=film).values("note"))
    return editable_lists(member).annotate(film_note=note).order_by(*NEWEST_FIRST)


def items_of(film_list: FilmList) -> QuerySet[ListItem]:
    return film_list.items.select_related("film").order_by(*IN_ORDER)


def count_seen(member: Member, film_list: FilmList) -> int:
    seen = Q(film__in=member.ratings.values("film")) | Q(film__in=member.viewings.values("film"))
    return film_list.items.filter(seen).count()


def editors_of(film_list: FilmList) -> QuerySet[Member]:
    """For the owner's eyes, as it includes friends whose profiles are hidden."""
    return friends(film_list.member).filter(pk__in=film_list.editors.values("member"))


def visible_editors(viewer: Viewer, film_list: FilmList) -> QuerySet[Member]:
    return editors_of(film_list).filter(pk__in=visible_members(viewer).values("pk"))


def watchlist_film_ids(viewer: Viewer, member: Member) -> list[int]:
    """The last added first. To anyone else, a private watchlist is an empty one."""
    return fetch(
        lambda: _wanted(viewer, member).order_by("-added_at", "-position", "-pk").values_list("film", flat=True)
    )


def is_watchlist_private(member: Member) -> bool:
    return bool(fetch(lambda: FilmList.objects.filter(member=member, is_watchlist=True, private=True).values("pk")))


def on_watchlist(member: Member, film_ids: Iterable[int]) -> set[int]:
    if not (ids := list(film_ids)):
        return set()
    return set(fetch(lambda: _wanted(member, member).filter(film__in=ids).values_list("film", flat=True)))


def _wanted(viewer: Viewer, member: Member) -> QuerySet[ListItem]:
    watchlist = FilmList.objects.filter(member=member, is_watchlist=True)
    return ListItem.objects.filter(film_list__in=watchlist if viewer == member else watchlist.visible_to(viewer))
