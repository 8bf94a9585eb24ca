"""Search as you type. A trigram index finds likely names, and edit distance ranks them."""

import re
from itertools import repeat

from django.db.models.functions import Coalesce
from rapidfuzz.distance import OSA

from filmtrust.core.text import fold
from filmtrust.films.candidates import Candidate, names
from filmtrust.films.facts import imdb_id_of
from filmtrust.films.models import Film, FilmName
from filmtrust.films.selectors import films_in_order

LONGEST_QUERY = 100
FEW = 5
"""With fewer exact matches than this, near misses are looked for too."""

_LESSER: dict[int, int] = {FilmName.Kind.OTHER_TITLE: 2, FilmName.Kind.DIRECTOR: 4}
_ARTICLE = re.compile(r"^ (the|an?) ")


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
    words, allowed = text.split(), min(len(text) // 4, 3)
    ranked: list[tuple[tuple[int, ...], int]] = []
    for film, kind, key, film_year, popularity in _candidates(text, allowed):
        if year in (None, film_year) and (typos := _typos(words, key)) <= allowed:
            name = _ARTICLE.sub(" ", key)
            whole = f" {text} " in (key, name)
            opening = key.startswith(f" {text}") or name.startswith(f" {text}")
            # An obscure film of exactly that title comes after a famous one whose title only begins so.
            fame = (1 + popularity) * (30 if whole else 1) * (3 if opening else 1) // _LESSER.get(kind, 1)
            ranked.append(((typos, -fame, not whole, kind == FilmName.Kind.DIRECTOR, len(key) * bool(typos)), film))
    fewest = min((rank[0] for rank, _ in ranked), default=0)
    return [(rank, film) for rank, film in ranked if rank[0] <= fewest + (len(text) > 6)]


def _candidates(text: str, typos: int) -> list[Candidate]:
    """Names in which each word begins a word and, if those are few, names that could be within so many typos."""
    words, source = text.split(), names()
    starts = [f" {word}" for word in words if len(word) > 1]
    found = source.containing(starts, f" {text} ") if starts else source.beginning(f" {text}")
    return found + source.resembling(text, typos) if len(found) < FEW and len(text) > 3 else found


def _typos(words: list[str], key: str) -> int:
    """The edits that turn the query into words of the name, or their beginnings. Spaces may be wrong too."""
    if not (missing := [word for word in words if f" {word}" not in key]):
        return 0
    if not (parts := key.split()):
        return LONGEST_QUERY
    apart = sum(_edits(word, parts) for word in missing)
    return min(apart, _edits("".join(words), ["".join(parts[start:]) for start in range(len(parts))]))


def _edits(word: str, others: list[str]) -> int:
    """The fewest that turn it into the beginning of one of the others."""
    beginnings = {other[:size] for size in (len(word) - 1, len(word), len(word) + 1) for other in others}
    return min(map(OSA.distance, repeat(word), beginnings))
