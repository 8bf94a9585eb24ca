"""The catalogue, narrowed by what a member is in the mood for."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from filmtrust.films.models import Film, FilmName
from filmtrust.films.search import film_ids_found, key_of
from filmtrust.films.selectors import films_in_order, listed_films

ORDERS = {
    "known": ("-popularity", "pk"),
    "newest": ("-year", "-pk"),
    "oldest": ("year", "pk"),
}
RUNTIMES = {"short": (1, 89), "usual": (1, 120), "long": (121, 60_000)}
STREAMED = ("flatrate", "free", "ads")
"""The kinds of offer that cost nothing more."""


@dataclass(frozen=True)
class Streaming:
    """Any of some services, by TMDB's ids, in one region."""

    region: str
    providers: tuple[int, ...]


@dataclass(frozen=True)
class Wish:
    genre: str = ""
    decade: int | None = None
    runtime: str = ""
    director: str = ""
    streaming: Streaming | None = None

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def narrow(self, films: QuerySet[Film]) -> QuerySet[Film]:
        if self.genre:
            films = films.filter(
                Exists(Film.genres.through.objects.filter(film=OuterRef("pk"), genre__name=self.genre))
            )
        if self.decade:
            films = films.filter(year__range=(self.decade, self.decade + 9))
        if self.runtime:
            films = films.filter(runtime__range=RUNTIMES[self.runtime])
        if self.director:
            credits = FilmName.objects.filter(kind=FilmName.Kind.DIRECTOR, key=key_of(self.director))
            films = films.filter(pk__in=credits.values("film"))
        if self.streaming:
            offered = {
                "listing__offers__provider_id__in": self.streaming.providers,
                "listing__offers__kind__in": STREAMED,
            }
            films = films.filter(
                pk__in=Film.objects.filter(listing__region=self.streaming.region, **offered).values("pk")
            )
        return films


ANYTHING = Wish()


def browse(wish: Wish, order: str = "known") -> QuerySet[Film]:
    films = wish.narrow(listed_films())
    return (films if order == "known" else films.filter(year__isnull=False)).order_by(*ORDERS[order])


def search_within(wish: Wish, query: str, limit: int = 24) -> list[Film]:
    found = film_ids_found(query)
    if wish:
        fitting = set(wish.narrow(listed_films().filter(pk__in=found)).values_list("pk", flat=True))
        found = [film for film in found if film in fitting]
    return films_in_order(found[:limit])
