"""Search as you type. A trigram index finds likely names, and edit distance ranks them."""

import re
from collections.abc import Iterator

from django.db import connection
from django.db.models.functions import Coalesce
from rapidfuzz.distance import OSA

from filmtrust.core.text import fold
from filmtrust.films.facts import imdb_id_of
from filmtrust.films.models import Film, FilmName
from filmtrust.films.selectors import films_in_order

LONGEST_QUERY = 100
CANDIDATES = 200
FEW = 5
"""With fewer exact matches than this, near misses are looked for too."""

Candidate = tuple[int, int, str, int | None, int]
"""A film's id, the kind and key of one of its names, its year and its popularity."""

_LESSER: dict[int, int] = {FilmName.Kind.OTHER_TITLE: 2, FilmName.Kind.DIRECTOR: 4}
_NAMES = (
    "SELECT n.film_id, n.kind, n.key, f.year, f.popularity FROM films_filmname n JOIN films_film f ON f.id = n.film_id"
)
_INDEX = "films_filmname_trigrams"


def key_of(name: str) -> str:
    return f" {fold(name)} "


def search_films(query: str, limit: int = 24) -> list[Film]:
    return films_in_order(film_ids_found(query)[:limit])


def film_ids_found(query: str) -> list[int]:
    """By any title, a director or an IMDb id, best match first. A year may follow the title."""
    if re.search(r"\btt\d{7}", query) and (imdb_id := imdb_id_of(query)):
        return list(Film.objects.filter(imdb_id=imdb_id).values_list(Coalesce("merged_into", "pk"), flat=True))
    text = fold(query[:LONGEST_QUERY])
    ranked = _ranked(text, None)
    if dated := re.fullmatch(r"(.+) ((?:18|19|20)\d\d)", text):
        ranked += _ranked(dated[1], int(dated[2]))
    return list(dict.fromkeys(film for _, film in sorted(ranked)))


def _ranked(text: str, year: int | None) -> list[tuple[tuple[int, ...], int]]:
    if not text:
        return []
    words = text.split()
    candidates = _containing(words)
    if len(candidates) < FEW and len(text) > 3:
        candidates += _resembling(text)
    ranked: list[tuple[tuple[int, ...], int]] = []
    for film, kind, key, film_year, popularity in candidates:
        typos = _typos(words, key)
        if typos <= min(len(text) // 4, 3) and year in (None, film_year):
            name = re.sub(r"^ (the|an?) ", " ", key)
            whole = f" {text} " in (key, name)
            opening = key.startswith(f" {text}") or name.startswith(f" {text}")
            # An obscure film of exactly that title comes after a famous one whose title only begins so.
            fame = (1 + popularity) * (30 if whole else 1) * (3 if opening else 1) // _LESSER.get(kind, 1)
            ranked.append(((typos, -fame, not whole, kind == FilmName.Kind.DIRECTOR, len(key) * bool(typos)), film))
    fewest = min((rank[0] for rank, _ in ranked), default=0)
    return [(rank, film) for rank, film in ranked if rank[0] <= fewest + (len(text) > 6)]


def _typos(words: list[str], key: str) -> int:
    """The edits that turn the query into words of the name, or their beginnings. Spaces may be wrong too."""
    names = key.split()
    if not names:
        return LONGEST_QUERY
    apart = sum(
        0 if f" {word}" in key else min(OSA.distance(word, start) for start in _beginnings(names, len(word)))
        for word in words
    )
    if apart == 0:
        return 0
    joined = "".join(words)
    tails = ["".join(names[start:]) for start in range(len(names))]
    return min(apart, *(OSA.distance(joined, start) for start in _beginnings(tails, len(joined))))


def _beginnings(names: list[str], length: int) -> Iterator[str]:
    return (name[:size] for name in names for size in (length - 1, length, length + 1))


def _containing(words: list[str]) -> list[Candidate]:
    """Names in which each word begins a word. Those that are just the words come first, then the best known."""
    whole = f" {' '.join(words)} "
    order = "ORDER BY n.key = %s DESC, f.popularity DESC, length(n.key), n.id"
    starts = [f" {word}" for word in words if len(word) > 1]
    if not starts:  # too short for a trigram
        return _fetch(f"{_NAMES} WHERE n.key LIKE %s", f"{whole[:-1]}%")
    if connection.vendor == "sqlite":
        match = " AND ".join(f'"{start}"' for start in starts)
        where = f"n.id IN (SELECT rowid FROM {_INDEX} WHERE {_INDEX} MATCH %s)"
        return _fetch(f"{_NAMES} WHERE {where} {order}", match, whole)
    where = " AND ".join(["n.key LIKE %s"] * len(starts))
    return _fetch(f"{_NAMES} WHERE {where} {order}", *(f"%{start}%" for start in starts), whole)


def _resembling(text: str) -> list[Candidate]:
    """Names that share many trigrams with the text."""
    if connection.vendor == "sqlite":
        # Swapping two letters spoils four trigrams, which is all that a short word has.
        swaps = [text[:at] + text[at + 1] + text[at] + text[at + 2 :] for at in range(len(text) - 1) if len(text) < 8]
        trigrams = {f" {spelling} "[at : at + 3] for spelling in (text, *swaps) for at in range(len(text))}
        best = f"SELECT rowid FROM {_INDEX} WHERE {_INDEX} MATCH %s ORDER BY rank LIMIT {CANDIDATES}"
        return _fetch(f"{_NAMES} WHERE n.id IN ({best})", " OR ".join(f'"{trigram}"' for trigram in sorted(trigrams)))
    return _fetch(f"{_NAMES} ORDER BY %s <<-> n.key", text)


def _fetch(statement: str, *parameters: str) -> list[Candidate]:
    with connection.cursor() as cursor:
        cursor.execute(f"{statement} LIMIT {CANDIDATES}", parameters)
        return list(cursor.fetchall())
