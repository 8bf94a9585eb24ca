"""Criticker's CSV of ratings."""

from filmtrust.films.facts import Facts, imdb_id_of
from filmtrust.imports.history import Rated, Record, Reviewed, Watched
from filmtrust.imports.readers import kinds, values
from filmtrust.imports.readers.ledger import Ledger
from filmtrust.imports.readers.tables import Row, Table
from filmtrust.imports.scales import guess_scale, read_score


def recognises(table: Table) -> bool:
    return table.has("filmname", "daterated", "minireview")


def read(tables: list[Table], ledger: Ledger) -> None:
    """Scores run to 100, but some members only ever use the first five or ten."""
    cells = (cell for table in tables for cell in table.column(_scores(table)))
    scores = [score.value for score in map(read_score, cells) if score]
    if ledger.chosen_scale:
        ledger.history.scale = ledger.chosen_scale
    elif scores and sum(10 < score <= 100 for score in scores) * 50 <= len(scores):
        ledger.history.scale, ledger.history.is_scale_guessed = guess_scale(scores), True
    for table in tables:
        _read(table, ledger)


def _scores(table: Table) -> str:
    return "score" if table.has("score") else "rating"


def _read(table: Table, ledger: Ledger) -> None:
    rated_at, watched_at = ledger.dates_in(table, "daterated"), ledger.dates_in(table, "datewatched")
    scores = _scores(table)

    def convert(row: Row) -> Record:
        film = Facts(values.title(row["filmname"]), values.year(row["year"]), imdb_id=imdb_id_of(row["imdbid"]))
        record = Record(film, "" if film.imdb_id else row["url"])
        if "/tv/" in row["url"]:
            record.skipped = kinds.SERIES
            return record
        record.rating = Rated(values.required_score(row[scores], ledger.history.scale), rated_at(row["daterated"]))
        if text := values.markdown(row["minireview"]):
            record.reviews = [Reviewed(text, record.rating.at)]
        if watched := watched_at(row["datewatched"]):
            record.viewings = [Watched(watched.date())]
        return record

    ledger.read(table, convert)
