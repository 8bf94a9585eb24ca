"""What a member has seen, as far as one reader may know it. Every figure is worked out from this alone."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any

from django.db.models import BooleanField, DateField, ExpressionWrapper, QuerySet, TextField
from django.db.models.functions import Cast

from filmtrust.accounts.models import Member, Viewer
from filmtrust.core.columns import plain
from filmtrust.core.prepared import counted, fetch_sql
from filmtrust.films.genres import by_genre
from filmtrust.films.models import Film
from filmtrust.ratings.models import BARE, Rating, Viewing
from filmtrust.ratings.selectors import ratings_by, viewings_by

_FACTS = ("pk", "title", "year", "director", "country", "runtime", "poster")


@dataclass(slots=True, eq=False)
class Watched:
    """One film. It is much quicker to make than a `Film`, and only a few are ever shown."""

    id: int
    stars: float | None = None
    rated_on: date | None = None
    times: int = 1
    # `describe` fills in the rest.
    title: str = ""
    year: int | None = None
    director: str = ""
    country: str = ""
    runtime: int | None = None
    poster: str = ""
    genres: tuple[str, ...] = ()

    @property
    def film(self) -> Film:
        return Film(pk=self.id, title=self.title, year=self.year, director=self.director, poster=self.poster)


@dataclass(slots=True, eq=False)
class Watch:
    """A diary entry, or a rating that stands in for one."""

    watched: Watched
    day: date | None
    stars: float | None = None
    is_rewatch: bool = False
    tags: Sequence[str] = ()


@dataclass(frozen=True)
class History:
    films: list[Watched]
    diary: list[Watch]
    """In the order in which it was written."""
    has_private: bool


def history_of(viewer: Viewer, member: Member, *, shared_only: bool = False) -> History:
    """With `shared_only`, an owner gets what other readers do."""
    ratings = fetch_sql(lambda: plain(_ratings(viewer, member)))
    viewings = fetch_sql(lambda: plain(_viewings(viewer, member)))
    secret = {row[0] for row in ratings if row[-1]}
    has_private = not shared_only and bool(secret or any(row[-1] for row in viewings))
    if shared_only:
        ratings, viewings = ([row for row in rows if not row[-1]] for rows in (ratings, viewings))

    films = {film: Watched(film, stars, day and date.fromisoformat(day)) for film, stars, day, _ in ratings}
    films |= {film: Watched(film) for film in {row[0] for row in viewings}.difference(films)}
    decoded = cache(json.loads)
    diary = [
        Watch(films[film], day, None if shared_only and film in secret else stars, bool(is_rewatch), decoded(tags))
        for film, day, stars, is_rewatch, tags, is_bare, _ in viewings
        if not is_bare
    ]
    for watched, watches in by_film(diary).items():
        watched.times = len(watches)
        # Of two dated viewings, the later is a rewatch whether or not its box was ticked.
        if len(watches) > 1:
            for watch in sorted((one for one in watches if one.day), key=lambda one: one.day or date.min)[1:]:
                watch.is_rewatch = True
    return History([films[film] for film in sorted(films)], diary, has_private)


def describe(films: Iterable[Watched]) -> None:
    """Reads what the catalogue says of them. It is the dearest part, so a year asks only about its own."""
    by_id = {watched.id: watched for watched in films}
    ids = list(by_id)
    for row in fetch_sql(lambda: plain(Film.objects.filter(pk__in=ids).values_list(*_FACTS))) if ids else ():
        one = by_id[row[0]]
        _, one.title, one.year, one.director, one.country, one.runtime, one.poster = row
    for genre, some in by_genre(ids).items():
        for film in some.tolist():
            by_id[film].genres += (genre,)


def size_of_history(viewer: Viewer, member: Member) -> int:
    """The number of ratings and viewings."""
    [counts] = fetch_sql(
        lambda: counted(*(kind.objects.of(member, viewer).values("member") for kind in (Rating, Viewing)))
    )
    return int(sum(counts))


def by_film(watches: Iterable[Watch]) -> dict[Watched, list[Watch]]:
    found = defaultdict(list)
    for watch in watches:
        found[watch.watched].append(watch)
    return found


def _ratings(viewer: Viewer, member: Member) -> QuerySet[Any, Any]:
    day = Cast(Cast("rated_at", DateField()), TextField())  # times are slow to read
    return ratings_by(viewer, member).values_list("film", "stars", day, "private")


def _viewings(viewer: Viewer, member: Member) -> QuerySet[Any, Any]:
    viewings = viewings_by(viewer, member).order_by("pk")
    tags, is_bare = Cast("tags", TextField()), ExpressionWrapper(BARE, BooleanField())
    return viewings.values_list("film", "watched_on", "shown_stars", "is_rewatch", tags, is_bare, "private")
