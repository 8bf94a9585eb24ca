"""What a member has seen, as far as one reader may know it. Every figure is worked out from this alone."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from django.db.models import QuerySet

from filmtrust.accounts.models import Member, Viewer
from filmtrust.films.models import Film
from filmtrust.ratings.models import BARE, Rating, Viewing
from filmtrust.ratings.selectors import ratings_by, visible_viewings


@dataclass(slots=True, eq=False)
class Watched:
    """One film. It is much quicker to make than a `Film`, and only a few are ever shown."""

    id: int
    title: str
    year: int | None
    director: str
    country: str
    runtime: int | None
    poster: str
    genres: list[str] = field(default_factory=list)
    stars: float | None = None
    rated_on: date | None = None
    times: int = 1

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
    tags: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class History:
    films: list[Watched]
    diary: list[Watch]
    """In the order in which it was written."""
    has_private: bool


def history_of(viewer: Viewer, member: Member, *, shared_only: bool = False) -> History:
    """With `shared_only`, an owner gets what other readers do."""
    ratings, viewings = ratings_by(viewer, member), visible_viewings(viewer).filter(member=member)
    secret: set[int] = set()
    if shared_only:
        secret = set(ratings.filter(private=True).values_list("film", flat=True))
        ratings, viewings = ratings.filter(private=False), viewings.filter(private=False)
    has_private = viewer == member and (ratings.filter(private=True).exists() | viewings.filter(private=True).exists())

    films = _films(ratings, viewings)
    for film, stars, rated_at in ratings.values_list("film", "stars", "rated_at"):
        if watched := films.get(film):
            watched.stars, watched.rated_on = stars, rated_at and rated_at.date()
    entries = viewings.exclude(BARE).order_by("pk")
    diary = [
        Watch(films[film], day, None if film in secret else stars, is_rewatch, tags)
        for film, day, stars, is_rewatch, tags in entries.values_list(
            "film", "watched_on", "shown_stars", "is_rewatch", "tags"
        )
        if film in films
    ]
    for watched, watches in by_film(diary).items():
        watched.times = len(watches)
        # Of two dated viewings, the later is a rewatch whether or not its box was ticked.
        for watch in sorted((one for one in watches if one.day), key=lambda one: one.day or date.min)[1:]:
            watch.is_rewatch = True
    return History(list(films.values()), diary, has_private)


def size_of_history(viewer: Viewer, member: Member) -> int:
    """The number of ratings and viewings."""
    return ratings_by(viewer, member).count() + Viewing.objects.visible_to(viewer).filter(member=member).count()


def by_film(watches: Iterable[Watch]) -> dict[Watched, list[Watch]]:
    found = defaultdict(list)
    for watch in watches:
        found[watch.watched].append(watch)
    return found


def _films(ratings: QuerySet[Rating], viewings: QuerySet[Viewing]) -> dict[int, Watched]:
    ids = ratings.values("film").union(viewings.values("film"))
    columns = ("pk", "title", "year", "director", "country", "runtime", "poster")
    films = {row[0]: Watched(*row) for row in Film.objects.filter(pk__in=ids).order_by("pk").values_list(*columns)}
    for film, genre in Film.genres.through.objects.filter(film__in=ids).values_list("film", "genre__name"):
        if film in films:
            films[film].genres.append(genre)
    return films
