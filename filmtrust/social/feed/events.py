"""The shared records that some members made, by when they made them.

There is no table of events: the records themselves are read, so a feed always shows today's visibility.
"""

from datetime import UTC, datetime
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.expressions import RawSQL

from filmtrust.accounts.models import Member
from filmtrust.core.bulk import stored
from filmtrust.core.models import Source
from filmtrust.ratings.models import BARE, FilmList, Rating, Review, Viewing
from filmtrust.social.statements import joined, rows_of


class Kind(IntEnum):
    RATING = 1
    VIEWING = 2
    REVIEW = 3
    LIST = 4


class Event(NamedTuple):
    at: datetime
    kind: int
    pk: int
    member: int
    film: int
    """0 for a list."""


class Events:
    def __init__(self, authors: QuerySet[Member]) -> None:
        """The reader must be allowed to see these members' profiles."""
        marked = authors.order_by().values("pk", "source")
        self._authors, self._parameters = joined("WITH author (id, source_id) AS ({})", "", [marked])

    def moment_of(self, number: int, before: datetime) -> datetime | None:
        """When the nth latest was made, if there are so many."""
        latest = f"WHERE moment < %s ORDER BY moment DESC LIMIT {number}"
        rows = self._read("moment", latest, [before], f"ORDER BY 1 DESC LIMIT 1 OFFSET {number - 1}")
        return rows[0][0].replace(tzinfo=UTC) if rows else None

    def between(self, start: datetime, end: datetime) -> list[Event]:
        """Newest first."""
        rows = self._read("*", "WHERE moment >= %s AND moment < %s", [start, end])
        return sorted((Event(row[0].replace(tzinfo=UTC), *row[1:]) for row in rows), reverse=True)

    def _read(self, columns: str, each: str, bounds: list[datetime], ending: str = "") -> list[tuple[Any, ...]]:
        parts, parameters = [], list(self._parameters)
        for sql, values in _tables():
            parts.append(f"SELECT * FROM (SELECT {columns} FROM ({sql}) AS event {each}) AS part")
            parameters += [*values, *map(stored, bounds)]
        return rows_of(f"{self._authors} {' UNION ALL '.join(parts)} {ending}", parameters)


@cache
def _tables() -> list[tuple[str, list[Any]]]:
    """What was typed, which has indexes of its own, and what the simulation made up. Never an import or a data set."""
    simulation = Source.objects.filter(kind=Source.Kind.SIMULATION)
    sql, values = joined("SELECT id FROM author WHERE source_id IN ({})", "", [simulation.values("pk")])
    origins = (
        Q(member__in=RawSQL("SELECT id FROM author", []), source=None),
        Q(Exists(simulation.filter(pk=OuterRef("source"))), member__in=RawSQL(sql, values)),
    )
    kinds: list[tuple[Kind, QuerySet[Any], str, F | Value]] = [
        (Kind.RATING, Rating.objects.pooled(), "rated_at", F("film")),
        (Kind.VIEWING, Viewing.objects.pooled().exclude(BARE), "logged_at", F("film")),
        (Kind.REVIEW, Review.objects.pooled(), "written_at", F("film")),
        (Kind.LIST, FilmList.objects.named().pooled(), "created_at", Value(0)),
    ]
    queries = (
        records.filter(origin).values(moment=F(moment), kind=Value(int(kind)), row=F("pk"), who=F("member"), what=film)
        for kind, records, moment, film in kinds
        for origin in origins
    )
    return [joined("{}", "", [query]) for query in queries]
