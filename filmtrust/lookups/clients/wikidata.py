"""Wikidata's Action API: a search for items, then the items, then the labels of those they mention."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import requests
from django.conf import settings
from msgspec import Struct, field

from filmtrust.core.bulk import batches
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film
from filmtrust.lookups.clients.base import (
    Client,
    LagError,
    RateLimitError,
    Results,
    ServiceError,
    UnreadableError,
    imdb_id_in,
    line,
    unexpected,
)
from filmtrust.lookups.clients.certainty import beyond_doubt
from filmtrust.lookups.clients.entities import IMDB_ID, INSTANCE_OF, LANGUAGES, TMDB_ID, Entity
from filmtrust.lookups.models import Service

# Search does not follow subclasses. Film; feature, short, television, documentary, silent; three kinds of animated.
FILM_CLASSES = ("Q11424", "Q24869", "Q24862", "Q506240", "Q93204", "Q226730", "Q202866", "Q29168811", "Q20650540")
PAGE = 10
IDS_PER_CALL = 50
LONGEST_WORDS = 150
"""A search may have 300 characters, with its filter."""


class Problem(Struct):
    code: str
    id: str = ""


class Hit(Struct):
    title: str


class Hits(Struct):
    search: list[Hit]


class Answer(Struct):
    error: Problem | None = None
    query: Hits | None = None
    entities: dict[str, Entity] | None = None
    next_page: dict[str, Any] | None = field(default=None, name="continue")


class Wikidata(Client[Facts]):
    service = Service.WIKIDATA
    maxlag: int | None = None

    def search(self, query: str, page: int) -> Results:
        if imdb_id := imdb_id_in(query):
            return self._films(_having([f"{IMDB_ID}={imdb_id}"]))
        # Without capitals or operators, nothing in a title acts as search syntax.
        words = " ".join(re.findall(r"[^\s\"\\:*?~!()|&+-]+", query.lower()))[:LONGEST_WORDS]
        is_film = _having(f"{INSTANCE_OF}={kind}" for kind in FILM_CLASSES)
        return self._films(f"{words} {is_film}", offset=(page - 1) * PAGE) if words else Results([])

    def batches(self, films: Sequence[Film]) -> Iterator[list[Film]]:
        yield from batches(filter(_id_of, films), PAGE)
        yield from ([film] for film in films if not _id_of(film))

    def describe(self, films: Sequence[Film]) -> dict[int, Facts]:
        self.maxlag = 5  # Wikimedia asks this of work that runs by itself
        if not _id_of(first := films[0]):
            results = self.search(f"{first.title} {first.year}", 1)  # an item's description has its year
            facts = beyond_doubt(first, results.films, complete=not results.has_more)
            return {first.pk: facts} if facts else {}
        found = self._films(_having(map(_id_of, films)), limit=IDS_PER_CALL).films
        holders = {film.pk: [facts for facts in found if _is(film, facts)] for film in films}
        return {pk: items[0] for pk, items in holders.items() if len(items) == 1}

    def _films(self, search: str, offset: int = 0, limit: int = PAGE) -> Results:
        answer = self._call(action="query", list="search", srsearch=search, sroffset=offset, srlimit=limit, srprop="")
        if answer.query is None:
            raise UnreadableError("Its reply held no search results.")
        entities = self._entities((hit.title for hit in answer.query.search), "labels|aliases|claims")
        films = {entity.id: entity for entity in entities.values()}.values()  # a redirect may repeat one
        mentioned = self._entities((item for film in films for item in film.mentions()), "labels")
        labels = {item: entity.label for item, entity in mentioned.items()}
        return Results([facts for film in films if (facts := film.facts(labels)).title], bool(answer.next_page))

    def _entities(self, ids: Iterable[str], props: str) -> dict[str, Entity]:
        """By the id asked for, in order, even where that now redirects."""
        wanted = list(dict.fromkeys(ids))
        found: dict[str, Entity] = {}
        for batch in batches(wanted, IDS_PER_CALL):
            while batch:
                answer = self._call(
                    action="wbgetentities", ids="|".join(batch), props=props, languages="|".join(LANGUAGES)
                )
                if answer.entities is not None:
                    found |= {entity.redirects.get("from", key): entity for key, entity in answer.entities.items()}
                    break
                if not answer.error or answer.error.id not in batch:
                    raise UnreadableError("Its reply held no items.")
                batch.remove(answer.error.id)  # one that does not exist can fail the whole call
        return {item: found[item] for item in wanted if item in found}

    def _call(self, **parameters: str | int) -> Answer:
        self.sent += 1
        reply = self.fetch(
            settings.WIKIDATA_URL,
            params={**parameters, "format": "json", "maxlag": self.maxlag},
            headers={"User-Agent": f"FilmTrust/1 ({self.config.contact}) {requests.utils.default_user_agent()}"},
        )
        if reply.status == 403:
            raise ServiceError("It refused this site. Check the contact address.")
        if reply.status != 200:
            raise unexpected(reply)
        answer = reply.read(Answer)
        match answer.error and answer.error.code:
            case None | "no-such-entity":
                return answer
            case "maxlag":
                raise LagError("It is busy, and asked background work to wait.", reply.retry_after)
            case "ratelimited":
                raise RateLimitError("It asked this site to slow down.", reply.retry_after)
            case code:
                raise UnreadableError(f"It answered with the error “{line(str(code), 60)}”.")


def _having(statements: Iterable[str]) -> str:
    """The search for items with any of these statements."""
    return "haswbstatement:" + "|".join(statements)


def _id_of(film: Film) -> str:
    if imdb_id := imdb_id_in(film.imdb_id):
        return f"{IMDB_ID}={imdb_id}"
    return f"{TMDB_ID}={film.tmdb_id}" if film.tmdb_id else ""


def _is(film: Film, facts: Facts) -> bool:
    imdb_id = imdb_id_in(film.imdb_id)
    return facts.imdb_id == imdb_id if imdb_id else facts.tmdb_id == film.tmdb_id
