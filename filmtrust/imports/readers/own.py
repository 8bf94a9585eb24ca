"""Reads our own export, which a member may have edited."""

from datetime import datetime, time

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from filmtrust.core.errors import RefusedError
from filmtrust.films.facts import GENRES, Facts, imdb_id_of, tidied
from filmtrust.imports.history import History, NamedList, Record
from filmtrust.imports.own_format import NAME, VERSION, Export, Versioned
from filmtrust.imports.readers import dates, limits, values
from filmtrust.imports.readers.errors import RowError
from filmtrust.imports.scales import STARS
from filmtrust.ratings import models as ratings
from filmtrust.trust.services import MOST_LINKS

MOST_PEOPLE = 2 * MOST_LINKS
"""It leaves room for as many blocks as follows."""
MOST_GENRES = 10 * len(GENRES)


def read(content: bytes) -> History:
    content = content.removeprefix(b"\xef\xbb\xbf")
    try:
        if msgspec.json.decode(content, type=Versioned).filmtrust > VERSION:
            raise RefusedError("This export is from a newer FilmTrust than this site runs.")
        export = msgspec.json.decode(content, type=Export)
        if b"\\u0000" in content.replace(b"\\\\", b""):
            raise ValueError("it holds a NUL character")
    except (ValueError, RecursionError) as error:
        raise RefusedError(f"This FilmTrust export is damaged: {_sentence(error)}") from None
    limits.at_most(limits.MAX_ROWS, len(export.films), "films")
    limits.at_most(MOST_PEOPLE, len(export.people), "people")
    for person in export.people:
        limits.at_most(MOST_GENRES, len(person.genre_levels), "genre levels for one person")
    for named in export.lists:
        _check_list(named)
    records = [_record(raw, f"film {number}", len(export.lists)) for number, raw in enumerate(export.films, 1)]
    return History(NAME, STARS, records, export.lists, profile=export.profile, people=export.people)


def _check_list(named: NamedList) -> None:
    try:
        if not named.name.strip() or len(named.name) > ratings.LONGEST_LIST_NAME:
            raise RowError(f"A name has from 1 to {ratings.LONGEST_LIST_NAME} characters.")
        values.checked_text(named.description, "description")
        named.at = _checked_time(named.at)
    except RowError as error:
        raise RefusedError(f"The list {values.shown(named.name)} cannot be imported. {error}") from None


def _record(raw: Raw, where: str, list_count: int) -> Record:
    try:
        record = msgspec.json.decode(raw, type=Record)
    except (ValueError, RecursionError) as error:
        return Record(Facts(""), where=where, error=_sentence(error))
    record.film.imdb_id = imdb_id_of(record.film.imdb_id or "")
    film = tidied(record.film)
    try:
        _check(record, list_count)
    except RowError as error:
        return Record(film, where=where, error=str(error))
    key = "" if film.has_id else f"{film}, {', '.join(film.directors)}"
    return replace(record, film=film, key=key, rows=1, where=where, skipped="", error="")


def _check(record: Record, list_count: int) -> None:
    if not record.film.title.strip():
        raise RowError("It has no title.")
    for entry in (record.rating, *record.viewings):
        if entry and entry.score is not None and entry.score not in ratings.STARS:
            raise RowError(f"{entry.score:g} is not from 0.5 to 5 stars, in halves.")
    for place in record.places:
        if not (0 <= place.list_number < list_count and 0 <= place.position <= limits.MAX_ROWS):
            raise RowError("It has a place in a list that the file lacks.")
        values.checked_text(place.note, "note")
    for viewing in record.viewings:
        values.checked_text(viewing.note, "note")
        values.checked_tags(viewing.tags)
        if viewing.on:
            dates.checked(datetime.combine(viewing.on, time.min), str(viewing.on))
    for review in record.every_review:
        values.checked_text(review.text, "review")
    for timed in (record.rating, *record.every_review, *record.places):
        if timed:
            timed.at = _checked_time(timed.at)


def _checked_time(moment: datetime | None) -> datetime | None:
    return moment and dates.checked(moment, moment.isoformat())


def _sentence(error: Exception) -> str:
    """msgspec quotes the value that it rejects, however long."""
    return f"{str(error)[:200]}."
