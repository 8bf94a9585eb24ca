"""Reads every film that a member has rated or seen, beside the site's average."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
from django.db.models import DateTimeField, FloatField, Func, IntegerField, Value
from django.db.models.functions import Cast

from filmtrust.accounts.models import Member, Viewer
from filmtrust.core.paging import Page, page_of, paged, rows_for
from filmtrust.core.prepared import Sql, fetch_sql, joined
from filmtrust.core.text import fold
from filmtrust.ratings.averages import film_averages
from filmtrust.ratings.models import Viewing
from filmtrust.ratings.selectors import ratings_by
from recommender.arrays import Floats, Ints

ORDERS = ("date", "stars", "title", "year", "average", "difference")
_COLUMNS = {"date": "moment", "stars": "stars", "year": "year"}
_BY_DATE = "moment DESC NULLS LAST, film"
_SEEN = """
WITH entry (film, stars, moment, private) AS ({}), seen AS (
    SELECT film, MAX(stars) AS stars, MAX(moment) AS moment,
        COALESCE(MIN(CASE WHEN stars IS NOT NULL THEN private END), MIN(private)) AS private
    FROM entry GROUP BY film)"""
_WITH_FILMS = "seen JOIN films_film ON films_film.id = film"


@dataclass
class Seen:
    film_id: int
    stars: float | None
    when: datetime | None
    """The later of the rating and the last viewing."""
    private: bool
    """Whether the rating is private or, without one, every viewing."""
    average: float | None

    @property
    def difference(self) -> float | None:
        """From the average as it is shown, to a tenth of a star."""
        return round(self.stars - round(self.average + 1e-9, 1), 1) if self.stars and self.average else None


def films_seen(
    viewer: Viewer,
    member: Member,
    page: int,
    size: int,
    averages_of: Callable[[Ints], Floats],
    *,
    order: str = "date",
    reverse: bool = False,
) -> tuple[Page[Seen], int]:
    """A page, and how many films there are. Titles run from A and the rest from the highest. Blanks are always last.

    `averages_of` puts a whole history in order, so it may be rough. The averages on the page are exact.
    """
    if order in _COLUMNS:
        rows, total = _sorted_by_database(viewer, member, rows_for(page, size), order, reverse)
        return paged(_with_averages(rows), page, size), total
    films = (
        _by_title(viewer, member, reverse)
        if order == "title"
        else _by_average(viewer, member, averages_of, order, reverse)
    )
    shown = page_of(films, page, size)
    ids = shown.items
    rows = fetch_sql(lambda: _select(viewer, member, f"* FROM seen ORDER BY {_BY_DATE}", among=ids)) if ids else []
    items = _with_averages(rows)
    if order == "title":
        items.sort(key=lambda seen: ids.index(seen.film_id))
    else:
        items = [items[at] for at in _ranks(np.array([getattr(seen, order) for seen in items], float), reverse)]
    return Page(items, page, shown.has_next), len(films)


def _sorted_by_database(
    viewer: Viewer, member: Member, rows: slice, order: str, reverse: bool
) -> tuple[list[Any], int]:
    table, direction = _WITH_FILMS if order == "year" else "seen", "ASC" if reverse else "DESC"
    query = (  # a tuple is part of the SQL
        f"seen.*, (SELECT COUNT(*) FROM seen) FROM {table}",
        f"ORDER BY {_COLUMNS[order]} {direction} NULLS LAST, {_BY_DATE} LIMIT %s OFFSET %s",
    )
    limit, offset = rows.stop - rows.start, rows.start
    if found := fetch_sql(lambda: _select(viewer, member, " ".join(query), limit, offset)):
        return found, found[0][-1]
    return [], fetch_sql(lambda: _select(viewer, member, "COUNT(*) FROM seen"))[0][0] if offset else 0


def _by_title(viewer: Viewer, member: Member, reverse: bool) -> list[int]:
    rows = fetch_sql(lambda: _select(viewer, member, f"film, title FROM {_WITH_FILMS} ORDER BY {_BY_DATE}"))
    return [film for film, _ in sorted(rows, key=lambda row: fold(row[1]), reverse=reverse)]


def _by_average(
    viewer: Viewer, member: Member, averages_of: Callable[[Ints], Floats], order: str, reverse: bool
) -> list[int]:
    rows = fetch_sql(lambda: _select(viewer, member, f"film, stars FROM seen ORDER BY {_BY_DATE}"))
    films = np.array([film for film, _ in rows], int)
    keys = averages_of(films)
    if order == "difference":
        keys = np.round(np.array([stars for _, stars in rows], float) - np.round(keys + 1e-9, 1), 1)
    ordered: list[int] = films[_ranks(keys, reverse)].tolist()
    return ordered


def _ranks(keys: Floats, reverse: bool) -> Ints:
    """From the highest. Ties keep their order, and NaN comes last."""
    return np.argsort(keys if reverse else -keys, kind="stable")


def _with_averages(rows: list[Any]) -> list[Seen]:
    averages = film_averages([row[0] for row in rows]) if rows else {}
    return [
        Seen(film, stars, _moment(when), bool(private), averages.get(film)) for film, stars, when, private, *_ in rows
    ]


def _moment(stored: datetime | str | None) -> datetime | None:
    return datetime.fromisoformat(stored).replace(tzinfo=UTC) if isinstance(stored, str) else stored


class _Midnight(Func):
    template, output_field = "(%(expressions)s)::timestamptz", DateTimeField()

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        return self.as_sql(compiler, connection, template="%(expressions)s || ' 00:00:00'")


def _select(viewer: Viewer, member: Member, query: str, *values: int, among: list[int] | None = None) -> Sql:
    """A query of `seen`, which has a row for each film."""
    only, private = {} if among is None else {"film__in": among}, Cast("private", IntegerField())
    ratings = ratings_by(viewer, member).filter(**only).values_list("film", "stars", "rated_at", private)
    viewings = Viewing.objects.of(member, viewer).filter(**only)
    unrated = viewings.values_list("film", Value(None, FloatField()), _Midnight("watched_on"), private)
    entries, parameters = joined("{}", " UNION ALL ", [ratings, unrated])
    return f"{_SEEN.format(entries)} SELECT {query}", [*parameters, *values]
