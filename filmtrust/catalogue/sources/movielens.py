"""MovieLens, and MovieTweetings, which copies its older `::` files but is keyed by IMDb id and rates from 0 to 10."""

import csv
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from filmtrust.catalogue.sources.base import RATING, Catalogue, whole_number
from filmtrust.catalogue.sources.files import Progress, Role, Table
from filmtrust.core.errors import RefusedError
from filmtrust.films.facts import LONGEST_TITLE, Facts, imdb_id_of
from filmtrust.films.titles import movielens_title, with_year
from filmtrust.ratings.models import STARS
from recommender.text import cells_of

LONGEST_CELL = 4 * LONGEST_TITLE
"""A title comes with its other titles."""


class MovieLens(Catalogue):
    def read(self, tables: Mapping[Role, Table], progress: Progress) -> None:
        movies = tables[Role.MOVIES]
        rows = dict(self._rows(movies, needed="title"))
        links = dict(self._rows(tables[Role.LINKS])) if Role.LINKS in tables and movies.separator != "::" else {}
        is_tweetings = movies.separator == "::" and all(len(row["movieid"]) >= 7 for row in rows.values())
        self.name, self.count = "MovieTweetings" if is_tweetings else "MovieLens", len(rows)
        if Role.RATINGS in tables:
            self.ratings = _ratings(tables[Role.RATINGS], progress, top=10 if is_tweetings else 5)
        raters = dict(
            zip(*(part.tolist() for part in np.unique(self.ratings["film"], return_counts=True)), strict=True)
        )
        self._films = {}
        for key, row in rows.items():
            facts = self._films[key] = (with_year if is_tweetings else movielens_title)(row["title"])
            ids = {"imdbid": row["movieid"]} if is_tweetings else links.get(key, row)
            facts.imdb_id, facts.tmdb_id = imdb_id_of(ids.get("imdbid", "")), whole_number(ids.get("tmdbid", ""))
            facts.genres, facts.popularity = tuple(row.get("genres", "").split("|")), raters.get(key, 0)

    def films(self) -> Iterator[tuple[int, Facts]]:
        return iter(sorted(self._films.items(), key=lambda pair: -pair[1].popularity))

    def _rows(self, table: Table, needed: str = "movieid") -> Iterator[tuple[int, dict[str, str]]]:
        for number, line in enumerate(table.lines(), table.first_line):
            try:
                cells = cells_of(line, table.separator)
            except csv.Error:
                cells = [line.strip()]
            row = dict(zip(table.columns, cells, strict=False))
            if (
                (key := whole_number(row.get("movieid", ""))) is not None
                and 0 < len(row.get(needed, "").strip("\0")) <= LONGEST_CELL
                and not any(cells[len(table.columns) :])
            ):
                yield key, row
            elif any(row.values()):
                self.fault(table, number)


def _ratings(table: Table, progress: Progress, top: int) -> NDArray[np.void]:
    columns = [table.columns.index(name) for name in Role.RATINGS.value]
    separator, parts = table.separator[0], [np.empty(0, RATING)]
    for first, lines in table.pieces(progress):
        text = "\n".join(lines).replace("::", ":").replace('"', "")
        text = text if separator == "," else text.replace(",", ".")
        text = text.replace(f".0{separator}", separator)  # a data frame may have made floats of the ids
        if not (rows := [line for line in text.split("\n") if line.strip(f" {separator}")[:1] not in "#"]):
            continue
        try:
            parts.append(np.loadtxt(rows, RATING, delimiter=separator, usecols=columns, ndmin=1))
        except ValueError as error:
            raise RefusedError(f"{table.name}, counting from line {first}: {error}") from None
    ratings = np.concatenate(parts)
    if len(wrong := ratings["stars"][~((ratings["stars"] >= 0) & (ratings["stars"] <= top))]):
        raise RefusedError(f"{table.name} has a rating of {wrong[0]:g}, outside 0 to {top}.")
    ratings["stars"] = np.maximum(ratings["stars"] * (STARS[-1] / top), STARS[0])
    return ratings
