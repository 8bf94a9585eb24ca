"""The ratings and the wishlist that MovieLens exports for one member."""

from itertools import count

from filmtrust.films.facts import imdb_id_of
from filmtrust.films.titles import with_year
from filmtrust.imports.history import Listed, Rated, Record
from filmtrust.imports.readers import values
from filmtrust.imports.readers.ledger import Ledger
from filmtrust.imports.readers.tables import Row, Table
from filmtrust.imports.scales import STARS


def recognises(table: Table) -> bool:
    return table.has("movieid", "imdbid", "averagerating", "title")


def read(tables: list[Table], ledger: Ledger) -> None:
    positions = count(1)

    def rated(row: Row) -> Record:
        record = _film(row)
        record.rating = Rated(values.required_score(row["rating"], STARS))
        return record

    def wished(row: Row) -> Record:
        record = _film(row)
        record.places = [Listed(ledger.watchlist(), next(positions))]
        return record

    for table in tables:
        ledger.read(table, rated if table.has("rating") else wished)


def _film(row: Row) -> Record:
    film = with_year(values.title(row["title"]))
    film.year = values.year(str(film.year or ""))
    film.imdb_id, film.tmdb_id = imdb_id_of(row["imdbid"]), values.whole(row["tmdbid"])
    return Record(film)
