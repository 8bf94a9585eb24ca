"""Our own export: one JSON object, which docs/importing.md describes. Changing it takes a new `VERSION`."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from filmtrust.core.errors import RefusedError
from filmtrust.films.facts import Facts, imdb_id_of, tidied
from filmtrust.imports.history import History, NamedList, Person, Profile, Record, Scale
from filmtrust.ratings.models import STARS

VERSION = 1
NAME = "FilmTrust"


class Versioned(Struct):
    filmtrust: int


class Export(Versioned):
    account: dict[str, Any] = {}
    activity: dict[str, Any] = {}
    """This and `account` are for the member to read. An import leaves them alone."""
    profile: Profile | None = None
    people: list[Person] = []
    lists: list[NamedList] = []
    films: list[Raw] = []
    """Records, each read alone so that it can fail alone."""


def write(history: History, account: dict[str, Any], activity: dict[str, Any]) -> bytes:
    films = [Raw(msgspec.json.encode(record)) for record in history.records]
    export = Export(VERSION, account, activity, history.profile, history.people, history.lists, films)
    return msgspec.json.format(msgspec.json.encode(export), indent=1)


def read(content: bytes) -> History:
    content = content.removeprefix(b"\xef\xbb\xbf")
    try:
        if msgspec.json.decode(content, type=Versioned).filmtrust > VERSION:
            raise RefusedError("This export is from a newer FilmTrust than this site runs.")
        export = msgspec.json.decode(content, type=Export)
        if b"\\u0000" in content.replace(b"\\\\", b""):
            raise ValueError("it holds a NUL character")
    except (ValueError, RecursionError) as error:
        raise RefusedError(f"This FilmTrust export is damaged: {error}.") from None
    for named in export.lists:
        named.at = _aware(named.at)
    records = [_record(raw, f"film {number}", len(export.lists)) for number, raw in enumerate(export.films, 1)]
    scale = Scale(STARS[0], STARS[-1])
    return History(NAME, scale, records, export.lists, profile=export.profile, people=export.people)


def _record(raw: Raw, where: str, list_count: int) -> Record:
    try:
        record = msgspec.json.decode(raw, type=Record)
    except (ValueError, RecursionError) as error:
        return Record(Facts(""), where=where, error=f"{error}.")
    record.film.imdb_id = imdb_id_of(record.film.imdb_id or "")
    film = tidied(record.film)
    if problem := next(_problems(record, list_count), ""):
        return Record(film, where=where, error=problem)
    for timed in (record.rating, *record.every_review, *record.places):
        if timed:
            timed.at = _aware(timed.at)
    key = "" if film.has_id else f"{film}, {', '.join(film.directors)}"
    return replace(record, film=film, key=key, rows=1, where=where, skipped="", error="")


def _problems(record: Record, list_count: int) -> Iterator[str]:
    scores = [entry.score for entry in (record.rating, *record.viewings) if entry and entry.score is not None]
    if not record.film.title.strip():
        yield "It has no title."
    yield from (f"{score:g} is not from 0.5 to 5 stars, in halves." for score in scores if score not in STARS)
    if not all(0 <= place.list_number < list_count and 0 <= place.position < 2**30 for place in record.places):
        yield "It has a place in a list that the file lacks."


def _aware(time: datetime | None) -> datetime | None:
    return time and time.replace(tzinfo=time.tzinfo or UTC)
