"""A history as the CSV files that Letterboxd imports. It shows what it is given, so private entries go apart."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from django.utils.text import slugify

from filmtrust.imports.history import History, Record, Reviewed
from filmtrust.ratings.markup import to_html
from recommender.text import inert

MOST_BYTES = 950_000
"""Letterboxd takes files of up to 1 MB."""
FILM = ("tmdbID", "imdbID", "Title", "Year", "Directors")
ENTRY = ("Rating", "WatchedDate", "Rewatch", "Tags", "Review")

Row = Sequence[object]


def files(history: History) -> Iterator[tuple[str, str]]:
    for name, private in (("films", False), ("private-films", True)):
        yield from _split(name, FILM + ENTRY, (row for record in history.records for row in _entries(record, private)))
    places: list[list[tuple[int, Row]]] = [[] for _ in history.lists]
    for record in history.records:
        for place in record.places:
            places[place.list_number].append((place.position, (*_film(record), _html(place.note))))
    for number, (named, rows) in enumerate(zip(history.lists, places, strict=True), 1):
        name = "watchlist" if named.is_watchlist else f"list-{number}-{slugify(named.name)[:60]}".rstrip("-")
        yield from _split("private-" * bool(named.private) + name, (*FILM, "Review"), (row for _, row in sorted(rows)))


def _entries(record: Record, private: bool) -> Iterator[Row]:
    """A row for each viewing, oldest first, and an undated one last where the present rating needs it."""
    film, stars = _film(record), None
    loose = [review for review in record.reviews if review.private == private]
    for one in record.viewings:
        review = one.review if one.review and one.review.private == private else None
        if one.private == private:
            stars = one.score
            yield *film, stars, one.on, "true" if one.is_rewatch else "", ", ".join(one.tags), _review(review)
        elif review:
            loose.append(review)
    rating = record.rating.score if record.rating and record.rating.private == private else None
    for text in [*map(_review, loose)] or [""] * (rating not in (None, stars)):
        yield *film, rating, "", "", "", text


def _film(record: Record) -> Row:
    film = record.film
    return film.tmdb_id, film.imdb_id, film.title, film.year, ", ".join(film.directors)


def _review(review: Reviewed | None) -> str:
    return _html(review.text) if review else ""


def _html(text: str) -> str:
    return to_html(text).strip()


def _split(name: str, header: Row, rows: Iterable[Row]) -> Iterator[tuple[str, str]]:
    parts: list[list[str]] = []
    size = MOST_BYTES
    for line in map(_line, rows):
        size += len(line.encode())
        if size > MOST_BYTES:
            parts.append([_line(header)])
            size = len(line.encode())
        parts[-1].append(line)
    for number, lines in enumerate(parts, 1):
        yield f"{name}-{number}.csv" if len(parts) > 1 else f"{name}.csv", "".join(lines)


def _line(row: Row) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(inert(cell) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue()
