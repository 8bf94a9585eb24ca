"""The catalogue, narrowed by what a member is in the mood for."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from filmtrust.core.paging import Page, paged, rows_for
from filmtrust.core.prepared import fetch
from filmtrust.films.models import TENS, Film, FilmName, Genre
from filmtrust.films.search import film_ids_found, key_of
from filmtrust.films.selectors import films_in_order, listed_films, names_keyed


class Order(StrEnum):
    KNOWN = "known"
    NEWEST = "newest"
    OLDEST = "oldest"


ORDERS = {Order.KNOWN: ("-popularity", "pk"), Order.NEWEST: ("-year", "-pk"), Order.OLDEST: ("year", "pk")}
RUNTIMES = {"short": (1, 89), "usual": (1, 120), "long": (121, 60_000)}
RARE = 2000
"""The most films in a rare genre."""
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

    def narrow(self, films: QuerySet[Film], is_rare: bool = False) -> QuerySet[Film]:
        """If the genre `is_rare`, it is quicker to start from its films than to try each film for it."""
        if self.genre and is_rare:
            films = films.filter(pk__in=_in_genre(self.genre).values("film"))
        elif self.genre:
            films = films.filter(Exists(_in_genre(self.genre).filter(film=OuterRef("pk"))))
        if self.decade:
            films = films.alias(tens=TENS).filter(tens=self.decade // 10)
        if self.runtime:
            films = films.filter(runtime__range=RUNTIMES[self.runtime])
        if self.director:
            films = directed_by(films, key_of(self.director))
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


def directed_by(films: QuerySet[Film], key: str) -> QuerySet[Film]:
    return films.filter(pk__in=names_keyed(key).filter(kind=FilmName.Kind.DIRECTOR).values("film"))


def _in_genre(name: str) -> QuerySet[Any]:
    return Film.genres.through.objects.filter(genre=Subquery(Genre.objects.filter(name=name).order_by().values("pk")))


def has_rare_genre(wish: Wish) -> bool:
    name = wish.genre
    return bool(name) and not fetch(lambda: _in_genre(name).values("pk")[RARE : RARE + 1])


def browse(wish: Wish, order: Order = Order.KNOWN, is_rare: bool = False) -> QuerySet[Film]:
    if order == Order.KNOWN:
        return wish.narrow(listed_films(), is_rare).order_by(*ORDERS[order])
    years = Q(year__range=(wish.decade, wish.decade + 9)) if wish.decade else Q(year__isnull=False)  # by their index
    return replace(wish, decade=None).narrow(listed_films(), is_rare).filter(years).order_by(*ORDERS[order])


def browsed(wish: Wish, order: Order, number: int, size: int) -> Page[Film]:
    rows, is_rare = rows_for(number, size), has_rare_genre(wish)
    return paged(fetch(lambda: browse(wish, order, is_rare)[rows]), number, size)


def fitting_among(wish: Wish, ids: list[int]) -> list[int]:
    return fetch(lambda: wish.narrow(listed_films().filter(pk__in=ids)).values_list("pk", flat=True)) if ids else []


def search_within(wish: Wish, query: str, limit: int = 24) -> list[Film]:
    found = film_ids_found(query)
    if wish:
        fitting = set(fitting_among(wish, found))
        found = [film for film in found if film in fitting]
    return films_in_order(found[:limit])
