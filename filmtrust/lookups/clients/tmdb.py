"""TMDB's API, version 3."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from django.conf import settings
from msgspec import Meta, Struct, field

from filmtrust.films.facts import Facts
from filmtrust.films.models import Film
from filmtrust.lookups.clients.base import (
    LARGEST_ID,
    Client,
    Results,
    ServiceError,
    TooLargeError,
    UnreadableError,
    imdb_id_in,
    line,
    unexpected,
    year_of,
)
from filmtrust.lookups.clients.certainty import beyond_doubt, is_namesake
from filmtrust.lookups.models import Offer, Service

POSTER_SIZE = "w342"
LARGEST_POSTER = 2**20
LONGEST_SYNOPSIS = 2000
PAGES_FOR_CERTAINTY = 3
MOST_NAMESAKES = 4
NOT_FOUND = (6, 34)
"""TMDB's own status codes. They tell a film that is gone from a wrong address."""

T = TypeVar("T")
Id = Annotated[int, Meta(ge=1, le=LARGEST_ID)]


class Status(Struct):
    status_code: int


class Provider(Struct):
    provider_id: Id
    provider_name: str


class Providers(Struct):
    results: dict[str, dict[str, list[Provider] | str]] | tuple[()] = ()
    """By region, then by kind of offer. Each region also has a link."""


class CrewMember(Struct):
    name: str
    job: str | None = None


class Credits(Struct):
    crew: list[CrewMember] = []


class Movie(Struct):
    id: Id
    title: str | None = None
    original_title: str | None = None
    release_date: str | None = None
    imdb_id: str | None = None
    overview: str | None = None
    poster_path: str | None = None
    credits: Credits = field(default_factory=Credits)
    providers: Providers = field(default_factory=Providers, name="watch/providers")

    def bare(self) -> Facts:
        """All that may go into the catalogue, which the prediction model reads."""
        return Facts(line(self.title), year_of(self.release_date), imdb_id=imdb_id_in(self.imdb_id), tmdb_id=self.id)

    def for_comparison(self) -> Facts:
        facts = self.bare()
        facts.original_title = line(self.original_title)
        facts.directors = tuple(person.name for person in self.credits.crew if person.job == "Director")
        return facts


class Page(Struct):
    results: list[Movie]
    total_pages: int


class Found(Struct):
    movie_results: list[Movie]


@dataclass
class Description:
    tmdb_id: int
    imdb_id: str | None
    synopsis: str
    region: str
    offers: list[Offer]
    poster: bytes


class Tmdb(Client[Description]):
    service = Service.TMDB

    def search(self, query: str, page: int) -> Results:
        if imdb_id := imdb_id_in(query):
            found = Page(self._by_imdb_id(imdb_id), 1)
            for movie in found.results:
                movie.imdb_id = imdb_id
        else:
            found = self._page(query, page)
            dated = re.fullmatch(r"(.+?) \(?((?:18|19|20)[0-9]{2})\)?", query)
            if dated and not found.results:  # TMDB takes a year as part of the title, as in Blade Runner 2049
                found = self._page(dated[1], page, year=dated[2])
        return Results([facts for movie in found.results if (facts := movie.bare()).title], page < found.total_pages)

    def describe(self, films: Sequence[Film]) -> dict[int, Description]:
        (film,) = films
        movie = self._by_id(film) if film.tmdb_id or film.imdb_id else self._by_title(film)
        if movie is None:
            return {}
        region = self.config.region
        offered = dict(movie.providers.results).get(region, {})
        offers = [
            Offer(kind=kind, provider_id=each.provider_id, provider=line(each.provider_name, 100))
            for kind in Offer.Kind
            for each in offered.get(kind, [])
            if isinstance(each, Provider)
        ]
        synopsis, poster = line(movie.overview, LONGEST_SYNOPSIS), self._poster(movie.poster_path or "")
        return {film.pk: Description(movie.id, imdb_id_in(movie.imdb_id), synopsis, region, offers, poster)}

    def _by_id(self, film: Film) -> Movie | None:
        """TMDB deletes duplicates, so a film whose id is gone may still be there under its IMDb id."""
        if film.tmdb_id and (movie := self._movie(film.tmdb_id)):
            return movie
        imdb_id = imdb_id_in(film.imdb_id)
        found = self._by_imdb_id(imdb_id) if imdb_id else []
        return self._movie(found[0].id) if len(found) == 1 else None

    def _by_title(self, film: Film) -> Movie | None:
        namesakes: set[int] = set()
        for number in range(1, PAGES_FOR_CERTAINTY + 1):
            page = self._page(film.title, number, year=film.year)
            namesakes |= {movie.id for movie in page.results if is_namesake(film, movie.for_comparison())}
            if complete := number >= page.total_pages:
                break
        if len(namesakes) > MOST_NAMESAKES:
            return None
        movies = {pk: movie for pk in namesakes if (movie := self._movie(pk, "credits"))}
        facts = beyond_doubt(film, [movie.for_comparison() for movie in movies.values()], complete=complete)
        return movies.get(facts.tmdb_id or 0) if facts else None

    def _page(self, query: str, page: int, **filters: Any) -> Page:
        return self._call("search/movie", Page, query=query, page=page, include_adult="false", **filters) or Page([], 0)

    def _by_imdb_id(self, imdb_id: str) -> list[Movie]:
        found = self._call(f"find/{imdb_id}", Found, external_source="imdb_id")
        return found.movie_results if found else []

    def _movie(self, pk: int, *extras: str) -> Movie | None:
        return self._call(f"movie/{pk}", Movie, append_to_response=",".join(["watch/providers", *extras]))

    def _poster(self, path: str) -> bytes:
        """The image server needs no key, and is sent none."""
        if not re.fullmatch(r"/[\w-]+\.\w+", path, re.ASCII):
            return b""
        try:
            with suppress(TooLargeError):
                reply = self.fetch(f"{settings.TMDB_IMAGES_URL.rstrip('/')}/{POSTER_SIZE}{path}", most=LARGEST_POSTER)
                return reply.body if reply.status == 200 else b""
        except ServiceError as error:
            error.args = (f"Its image server failed. {error}",)
            raise
        return b""

    def _call(self, path: str, shape: type[T], **parameters: Any) -> T | None:
        token = self.config.tmdb_token
        is_key = "." not in token  # a read access token is a JWT
        self.sent += 1
        reply = self.fetch(
            f"{settings.TMDB_URL.rstrip('/')}/{path}",
            params={**parameters, "api_key": token if is_key else None},
            headers={} if is_key else {"Authorization": f"Bearer {token}"},
        )
        if reply.status == 200:
            return reply.read(shape)
        if reply.status in (401, 403):
            raise ServiceError("It did not accept the token. Enter a valid one.")
        with suppress(UnreadableError):
            if reply.status == 404 and reply.read(Status).status_code in NOT_FOUND:
                return None
        raise unexpected(reply)
