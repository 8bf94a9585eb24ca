from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from django.db.models import Func, IntegerField, OuterRef, QuerySet, Subquery, Window
from django.db.models.functions import RowNumber

from filmtrust.accounts.models import Member, Viewer
from filmtrust.core.finding import fetch_or_404
from filmtrust.core.paging import Page, paged, rows_for
from filmtrust.core.prepared import counted, fetch, fetch_sql
from filmtrust.films.models import Film
from filmtrust.ratings.models import FilmList, ListItem, Rating, Viewing
from filmtrust.trust.selectors import friends
from filmtrust.trust.visibility import may_see

IN_ORDER = ("position", "pk")
NEWEST_FIRST = ("-created_at", "-pk")
COVERS = 5


def visible_lists(viewer: Viewer) -> QuerySet[FilmList]:
    return FilmList.objects.named().visible_to(viewer).select_related("member")


def editable_lists(member: Member) -> QuerySet[FilmList]:
    return FilmList.objects.named().editable_by(member).select_related("member")


def list_or_404(viewer: Viewer, pk: int) -> FilmList:
    return fetch_or_404(lambda: visible_lists(viewer).filter(pk=pk))


def editable_or_404(member: Member, pk: int) -> FilmList:
    return fetch_or_404(lambda: editable_lists(member).filter(pk=pk))


def own_list_or_404(member: Member, pk: int) -> FilmList:
    return fetch_or_404(lambda: visible_lists(member).filter(pk=pk, member=member))


def lists_of(viewer: Viewer, member: Member) -> QuerySet[Any]:
    """Members also find here the lists that they help with."""
    lists = editable_lists(member) if viewer == member else visible_lists(viewer).filter(member=member)
    return lists.order_by(*NEWEST_FIRST)


def lists_page(viewer: Viewer, member: Member, number: int, size: int) -> tuple[Page[FilmList], int]:
    """With their sizes and covers, and how many there are in all."""
    rows = rows_for(number, size)
    page = paged(fetch(lambda: with_size(lists_of(viewer, member))[rows]), number, size)
    add_covers(page.items)
    return page, fetch_sql(lambda: counted(lists_of(viewer, member).order_by().values("pk")))[0][0]


def with_size(lists: QuerySet[FilmList]) -> QuerySet[Any]:
    items = ListItem.objects.filter(film_list=OuterRef("pk"))
    return lists.annotate(size=Subquery(items.values(count=Func(template="COUNT(*)", output_field=IntegerField()))))


def add_covers(lists: Collection[Any]) -> None:
    """Gives each list, which has a `size`, its first items as `covers`."""

    def first_items() -> QuerySet[ListItem]:
        place = Window(RowNumber(), partition_by="film_list", order_by=IN_ORDER)
        first = ListItem.objects.filter(film_list__in=ids).annotate(place=place).filter(place__lte=COVERS)
        return ListItem.objects.filter(pk__in=first.values("pk")).select_related("film").order_by(*IN_ORDER)

    ids = [one.pk for one in lists if one.size]
    items = fetch(first_items) if ids else []
    for one in lists:
        one.covers = [item for item in items if item.film_list_id == one.pk]


def lists_for_film(member: Member, film: Film) -> QuerySet[Any]:
    """The lists that the member can add to, each with its `film_note`, which is None if it lacks the film."""
    note = Subquery(ListItem.objects.filter(film_list=OuterRef("pk"), film=film).values("note"))
    return editable_lists(member).annotate(film_note=note).order_by(*NEWEST_FIRST)


def items_of(film_list: FilmList) -> QuerySet[ListItem]:
    return ListItem.objects.filter(film_list=film_list).select_related("film").order_by(*IN_ORDER)


def items_page(film_list: FilmList, number: int, size: int) -> Page[ListItem]:
    rows = rows_for(number, size)
    # The films are joined to one page of items, not to them all.
    items = fetch(lambda: items_of(film_list).filter(pk__in=items_of(film_list).values("pk")[rows]))
    for item in items:
        item.film_list = film_list
    return paged(items, number, size)


class Overview(NamedTuple):
    size: int
    has_notes: bool
    seen: int
    """How many of its films the viewer has seen."""
    can_edit: bool


def overview(viewer: Viewer, film_list: FilmList) -> Overview:
    size, notes, seen, editable = (*fetch_sql(lambda: counted(*_overview(viewer, film_list)))[0], 0, 0)[:4]
    return Overview(size, bool(notes), seen, bool(editable))


def _overview(viewer: Viewer, film_list: FilmList) -> Iterator[QuerySet[Any, Any]]:
    items = ListItem.objects.filter(film_list=film_list).values("film")
    yield from (items, items.exclude(note="")[:1])
    if isinstance(viewer, Member):
        rated, logged = (
            kind.objects.filter(member=viewer, film__in=items).values("film") for kind in (Rating, Viewing)
        )
        yield from (rated.union(logged), editable_lists(viewer).filter(pk=film_list.pk).values("pk"))


def editors_of(owner: Member, film_list: FilmList) -> QuerySet[Member]:
    """For the owner's eyes, as it includes friends whose profiles are hidden."""
    return friends(owner).filter(pk__in=film_list.editors.values("member"))


def visible_editors(viewer: Viewer, owner: Member, film_list: FilmList) -> QuerySet[Member]:
    return editors_of(owner, film_list).filter(may_see(viewer))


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
    return ListItem.objects.filter(film_list__in=FilmList.objects.of(member, viewer).filter(is_watchlist=True))
