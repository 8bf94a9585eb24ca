import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery, TextField
from django.db.models.functions import Cast

from filmtrust.accounts.models import Member, Viewer
from filmtrust.core.columns import plain
from filmtrust.core.paging import Page, page_of
from filmtrust.core.prepared import counted, fetch, fetch_sql
from filmtrust.films.models import Film
from filmtrust.ratings.models import BARE, Rating, Review, Viewing
from filmtrust.ratings.selectors import viewings_by


@dataclass(frozen=True)
class Diary:
    page: Page[Viewing]
    total: int
    """The entries that pass the filters."""
    years: list[int]
    tags: list[str]
    """The most used first. These and the years are from before filtering by year or tag."""


def diary_entries(viewer: Viewer, member: Member, film: Film | None = None) -> QuerySet[Any]:
    """Latest first, and the undated last. Each has `shown_stars`, and the id of its `shown_review`."""
    review = Review.objects.visible_to(viewer).filter(viewing=OuterRef("pk")).values("pk")
    logged = viewings_by(viewer, member).exclude(BARE)
    entries: QuerySet[Any] = (logged.filter(film=film) if film else logged).annotate(shown_review=Subquery(review))
    return entries.select_related("film").order_by(F("watched_on").desc(nulls_last=True), "-pk")


def diary(
    viewer: Viewer,
    member: Member,
    page: int,
    size: int,
    *,
    year: int | None = None,
    tag: str = "",
    film: Film | None = None,
) -> Diary:
    # Tags are matched here, as SQLite cannot look inside a JSON list the way PostgreSQL does.
    rows = fetch_sql(
        lambda: plain(diary_entries(viewer, member, film).values_list("pk", "watched_on", Cast("tags", TextField())))
    )
    # Many entries have the same tags, so each set is decoded once.
    tags: dict[str, list[str]] = {text: json.loads(text) for text in {text for *_, text in rows}}
    wanted = {text for text, names in tags.items() if not tag or tag.casefold() in map(str.casefold, names)}
    matching = [pk for pk, day, text in rows if text in wanted and (year is None or (day and day.year == year))]
    shown = page_of(matching, page, size)
    ids = shown.items
    used = [name for *_, text in rows for name in tags[text]]
    spelling = {name.casefold(): name for name in used}
    return Diary(
        Page(fetch(lambda: diary_entries(viewer, member).filter(pk__in=ids)) if ids else [], page, shown.has_next),
        total=len(matching),
        years=sorted({day.year for _, day, _ in rows if day}, reverse=True),
        tags=[spelling[key] for key, _ in Counter(map(str.casefold, used)).most_common()],
    )


def has_seen(member: Member, film: Film) -> bool:
    [counts] = fetch_sql(
        lambda: counted(*(kind.objects.filter(member=member, film=film).values("pk") for kind in (Rating, Viewing)))
    )
    return any(counts)
