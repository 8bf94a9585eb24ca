"""The names that are worth ranking for a search: from the index file if there is one, or else the database's index."""

from itertools import compress

from django.db import connection
from rapidfuzz import process
from rapidfuzz.distance import LCSseq

from filmtrust.core.prepared import fetch
from filmtrust.films.index import MOST_LATER, Index, current_index
from filmtrust.films.models import FilmName
from filmtrust.films.selectors import names_keyed

CANDIDATES = 200

Candidate = tuple[int, int, str, int | None, int]
"""A film's id, the kind and key of one of its names, its year and its popularity."""

_COLUMNS = ("film", "kind", "key", "film__year", "film__popularity")
_NAMES = (
    "SELECT n.film_id, n.kind, n.key, f.year, f.popularity FROM films_filmname n JOIN films_film f ON f.id = n.film_id"
)
_INDEX = "films_filmname_trigrams"


class InDatabase:
    def containing(self, starts: list[str], whole: str) -> list[Candidate]:
        """Names that have all the `starts`. Those that are just the `whole` come first, then the best known."""
        order = "ORDER BY n.key = %s DESC, f.popularity DESC, length(n.key), n.id"
        if connection.vendor == "sqlite":
            match = " AND ".join(f'"{start}"' for start in starts)
            where = f"n.id IN (SELECT rowid FROM {_INDEX} WHERE {_INDEX} MATCH %s)"
            return _read(f"{_NAMES} WHERE {where} {order}", match, whole)
        where = " AND ".join(["n.key LIKE %s"] * len(starts))
        return _read(f"{_NAMES} WHERE {where} {order}", *(f"%{start}%" for start in starts), whole)

    def beginning(self, start: str) -> list[Candidate]:
        """For words that are too short for a trigram."""
        return _read(f"{_NAMES} WHERE n.key LIKE %s", f"{start}%")

    def resembling(self, text: str, typos: int) -> list[Candidate]:
        """Names that share many trigrams with the text, and could be within so many edits of it."""
        near = self._sharing_trigrams(text)
        return list(compress(near, _could_be(text, [key for _, _, key, _, _ in near], typos)))

    def _sharing_trigrams(self, text: str) -> list[Candidate]:
        if connection.vendor == "sqlite":
            trigrams = {spelling[at : at + 3] for spelling in _spellings(text) for at in range(len(text))}
            best = f"SELECT rowid FROM {_INDEX} WHERE {_INDEX} MATCH %s ORDER BY rank LIMIT {CANDIDATES}"
            return _read(f"{_NAMES} WHERE n.id IN ({best})", " OR ".join(f'"{each}"' for each in sorted(trigrams)))
        return _read(f"{_NAMES} ORDER BY %s <<-> n.key", text)


class InFile:
    def __init__(self, index: Index, later: list[tuple[int, str]]) -> None:
        self._trigrams, self._later = index.trigrams, dict(later)

    def containing(self, starts: list[str], whole: str) -> list[Candidate]:
        later = [pk for pk, key in self._later.items() if all(start in key for start in starts)]
        return self._with_exact(whole, self._trigrams.containing(starts, CANDIDATES) + later)

    def beginning(self, start: str) -> list[Candidate]:
        later = [pk for pk, key in self._later.items() if key.startswith(start)]
        return self._with_exact(f"{start} ", self._trigrams.beginning(start, CANDIDATES) + later)

    def resembling(self, text: str, typos: int) -> list[Candidate]:
        near = self._trigrams.resembling(_spellings(text), CANDIDATES) | self._later
        return _named(list(compress(near, _could_be(text, list(near.values()), typos))))

    def _with_exact(self, whole: str, ids: list[int]) -> list[Candidate]:
        exact = fetch(lambda: names_keyed(whole).values_list(*_COLUMNS)[:CANDIDATES])
        return list(dict.fromkeys(exact + _named(ids)))


def names() -> InDatabase | InFile:
    if (index := current_index()) and len(later := index.later()) <= MOST_LATER:
        return InFile(index, later)
    return InDatabase()


def _could_be(text: str, keys: list[str], typos: int) -> list[bool]:
    """Each letter that a name lacks takes an edit, and those are far quicker to count than the edits."""
    words = text.split()
    kept = process.cdist(words, keys, scorer=LCSseq.similarity).sum(axis=0)
    return list(kept >= sum(map(len, words)) - typos)


def _spellings(text: str) -> list[str]:
    """Swapping two letters spoils four trigrams, which is all that a short word has."""
    swaps = [text[:at] + text[at + 1] + text[at] + text[at + 2 :] for at in range(len(text) - 1) if len(text) < 8]
    return [f" {spelling} " for spelling in (text, *swaps)]


def _named(ids: list[int]) -> list[Candidate]:
    return fetch(lambda: FilmName.objects.filter(pk__in=ids).values_list(*_COLUMNS)) if ids else []


def _read(statement: str, *parameters: str) -> list[Candidate]:
    with connection.cursor() as cursor:
        cursor.execute(f"{statement} LIMIT {CANDIDATES}", parameters)
        return list(cursor.fetchall())
