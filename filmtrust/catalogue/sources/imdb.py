"""IMDb's data sets. They are joined in a scratch database on disk, so memory does not grow with them."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter

from filmtrust.catalogue.sources.base import Catalogue, whole_number
from filmtrust.catalogue.sources.files import Progress, Role, Table
from filmtrust.core.errors import RefusedError
from filmtrust.films.facts import Facts, imdb_id_of

FILM_TYPES = {"movie", "tvmovie", "short", "tvshort", "video", "tvspecial"}
NULL = "\\N"
_TITLE_COLUMNS = (
    "tconst",
    "titletype",
    "isadult",
    "primarytitle",
    "originaltitle",
    "startyear",
    "runtimeminutes",
    "genres",
)

_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE film (id PRIMARY KEY, title, original, year, runtime, genres) WITHOUT ROWID;
CREATE TABLE votes (film PRIMARY KEY, count INTEGER) WITHOUT ROWID;
CREATE TABLE aka (film, title);
CREATE INDEX aka_by_film ON aka (film);
CREATE TABLE credit (film, person);
CREATE INDEX credit_by_film ON credit (film);
CREATE TABLE person (id PRIMARY KEY, name) WITHOUT ROWID;
"""
_OF_A_FILM = "SELECT ?1, ?2 WHERE EXISTS (SELECT 1 FROM film WHERE id = ?1)"
_FILMS = """
SELECT film.*, coalesce(votes.count, 0) AS popularity,
    (SELECT group_concat(title, char(9)) FROM aka WHERE aka.film = film.id),
    (SELECT group_concat(name, char(9)) FROM credit CROSS JOIN person ON person.id = credit.person
        WHERE credit.film = film.id)
FROM film LEFT JOIN votes ON votes.film = film.id ORDER BY popularity DESC, film.id
"""


class Imdb(Catalogue):
    """Films only: no series, episodes, games or adult titles."""

    name = "IMDb"

    def read(self, tables: Mapping[Role, Table], progress: Progress) -> None:
        def rows(role: Role, columns: Sequence[str] = ()) -> Iterator[tuple[str, ...]]:
            return self._rows(tables[role], columns or role.value, progress) if role in tables else iter(())

        scratch = self._scratch = sqlite3.connect("")  # SQLite deletes it when it is closed, or the process dies
        scratch.executescript(_SCHEMA)
        films = (
            (key, *rest)
            for key, kind, is_adult, *rest in rows(Role.TITLES, _TITLE_COLUMNS)
            if kind.strip().lower() in FILM_TYPES and whole_number(is_adult) != 1
        )
        self.count = scratch.executemany("INSERT OR IGNORE INTO film VALUES (?, ?, ?, ?, ?, ?)", films).rowcount
        votes = ((film, count) for film, text in rows(Role.VOTES) if (count := whole_number(text)))
        scratch.executemany(f"INSERT OR IGNORE INTO votes {_OF_A_FILM}", votes)
        scratch.executemany(f"INSERT INTO aka {_OF_A_FILM}", rows(Role.OTHER_TITLES))
        credits = ((film, person) for film, people in rows(Role.CREW) if people != NULL for person in people.split(","))
        scratch.executemany(f"INSERT INTO credit {_OF_A_FILM}", credits)
        scratch.execute("CREATE INDEX credit_by_person ON credit (person)")
        directors = "SELECT ?1, ?2 WHERE EXISTS (SELECT 1 FROM credit WHERE person = ?1)"
        scratch.executemany(f"INSERT OR IGNORE INTO person {directors}", rows(Role.NAMES))

    def films(self) -> Iterator[tuple[int, Facts]]:
        for key, title, original, year, runtime, genres, votes, others, directors in self._scratch.execute(_FILMS):
            facts = Facts(
                title,
                whole_number(year),
                "" if original == NULL else original,
                tuple(others.split("\t")) if others else (),
                tuple(directors.split("\t")) if directors else (),
                tuple(genres.split(",")),
                whole_number(runtime),
                imdb_id=imdb_id_of(key),
                popularity=int(votes),
            )
            yield 0, facts
        self._scratch.close()

    def _rows(self, table: Table, columns: Sequence[str], progress: Progress) -> Iterator[tuple[str, ...]]:
        """The files quote nothing: a quotation mark is part of a title."""
        if table.separator != "\t":
            raise RefusedError(f"{table.name} is not separated by tabs. Load IMDb's files as they were downloaded.")
        if missing := [name for name in columns if name not in table.columns]:
            raise RefusedError(f"{table.name} has no column {missing[0]}.")
        chosen, width = itemgetter(*map(table.columns.index, columns)), len(table.columns)
        for first, lines in table.pieces(progress):
            for number, line in enumerate(lines, first):
                cells = line.split("\t")
                if len(cells) == width and (row := chosen(cells))[0][2:].isdecimal() and all(row[:4]):
                    yield row
                elif line.strip():
                    self.fault(table, number)
