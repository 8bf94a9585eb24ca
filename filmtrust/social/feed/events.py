"""The shared records that some members made, by when they made them.

There is no table of events: the records themselves are read, so a feed always shows today's visibility.
"""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from enum import IntEnum
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value

from filmtrust.core.models import Source
from filmtrust.core.prepared import Sql, fetch_sql, joined
from filmtrust.ratings.models import BARE, FilmList, Rating, Review, Viewing

MANY_AUTHORS = 30
SPANS = (timedelta(7), timedelta(90))
"""With many authors, these are tried before their whole past."""
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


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
    def __init__(self, authors: Sequence[tuple[int, str | None]]) -> None:
        """Their ids, each with the kind of its source. The reader must be allowed to see their profiles."""
        self._authors = [pk for pk, _ in authors]
        self._simulated = [pk for pk, origin in authors if origin == Source.Kind.SIMULATION] or None

    def moment_of(self, number: int, before: datetime) -> datetime | None:
        """When the nth latest was made, if there are so many."""
        starts = [before - span for span in SPANS if len(self._authors) > MANY_AUTHORS]
        return next(filter(None, (self._nth(number, start, before) for start in [*starts, EPOCH])), None)

    def between(self, start: datetime, end: datetime) -> list[Event]:
        """Newest first."""
        authors, simulated = self._authors, self._simulated
        rows = fetch_sql(lambda: joined("{}", " UNION ALL ", _tables(authors, simulated, start, end)))
        return sorted((Event(row[0].replace(tzinfo=UTC), *row[1:]) for row in rows), reverse=True)

    def _nth(self, number: int, start: datetime, end: datetime) -> datetime | None:
        authors, simulated, skipped = self._authors, self._simulated, number - 1

        def write() -> Sql:
            moments = (table.values("moment") for table in _tables(authors, simulated, start, end))
            sql, parameters = joined("{}", " UNION ALL ", moments)
            return f"{sql} ORDER BY 1 DESC LIMIT 1 OFFSET %s", [*parameters, skipped]

        rows = fetch_sql(write)
        return rows[0][0].replace(tzinfo=UTC) if rows else None


def _tables(
    authors: list[int], simulated: list[int] | None, start: datetime, end: datetime
) -> Iterator[QuerySet[Any, Any]]:
    """What was typed, which has indexes of its own, and what the simulation made up. Never an import or a data set."""
    origins = [Q(member__in=authors, source=None)]
    if simulated is not None:
        simulation = Source.objects.filter(kind=Source.Kind.SIMULATION, pk=OuterRef("source"))
        origins.append(Q(Exists(simulation), member__in=simulated))
    kinds: list[tuple[Kind, QuerySet[Any], str, F | Value]] = [
        (Kind.RATING, Rating.objects.pooled(), "rated_at", F("film")),
        (Kind.VIEWING, Viewing.objects.pooled().exclude(BARE), "logged_at", F("film")),
        (Kind.REVIEW, Review.objects.pooled(), "written_at", F("film")),
        (Kind.LIST, FilmList.objects.named().pooled(), "created_at", Value(0)),
    ]
    for kind, records, moment, film in kinds:
        events = records.values(moment=F(moment), kind=Value(int(kind)), row=F("pk"), who=F("member"), what=film)
        yield from (events.filter(origin, moment__gte=start, moment__lt=end) for origin in origins)
