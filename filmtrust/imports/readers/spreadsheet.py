"""A member's own spreadsheet, and the CSV that Letterboxd imports, which is one with agreed headings."""

import re
from datetime import datetime
from itertools import count

from filmtrust.films.facts import Facts, imdb_id_of
from filmtrust.films.titles import with_year
from filmtrust.imports.history import Listed, NamedList, Rated, Record, Reviewed, Scale, Watched
from filmtrust.imports.readers import kinds, layouts, values
from filmtrust.imports.readers.ledger import Ledger, is_watchlist, stem
from filmtrust.imports.readers.tables import Row, Table
from filmtrust.imports.scales import STARS, TEN, Score, read_score, scale_of, stated_scale

IMPORT_ONLY = {"tmdbid", "imdbid", "letterboxduri", "rating10", "watcheddate"}
IMPORT_HEADINGS = IMPORT_ONLY | {"title", "year", "directors", "rating", "rewatch", "tags", "review"}
UNSEEN = re.compile(r"no?|false|0|nein|non|not .*|un(?:seen|watched)|(?:want |plan )?to (?:watch|see)|watchlist", re.I)
UNRATED = re.compile(r"unrated|not rated|nr|tb[ad]", re.I)
FOOTER = re.compile(r"(?:(?:grand |sub)?totals?|average(?: rating| score)?|avg|mean|sum):?|[-=_`]{3,}", re.I)

_GUARD = re.compile(r"^'(?='*[-=+@])")
"""The apostrophe that keeps a spreadsheet from taking a cell for a formula."""


def recognises(table: Table) -> bool:
    return bool(layouts.columns(table))


def is_for_letterboxd(table: Table) -> bool:
    """By its headings, unless its ratings are plainly not stars."""
    headings = {heading.lower() for heading in table.header if heading}
    if not (headings & IMPORT_ONLY and headings <= IMPORT_HEADINGS):
        return False
    scores = _scores(table, "rating")
    return sum(score.value > STARS.high for score in scores) * 2 <= len(scores)


def read_for_letterboxd(tables: list[Table], ledger: Ledger) -> None:
    if not any(any(table.column("rating")) for table in tables) and any(table.has("rating10") for table in tables):
        ledger.history.scale = TEN
    for table in tables:
        _Sheet(table, ledger, {"rating": STARS, "rating10": TEN}).read()


def read(tables: list[Table], ledger: Ledger) -> None:
    """The scale of the longest sheet is the history's, and a sheet on another one is converted to it."""
    tables = [layouts.without_headings(table) for table in tables]
    keys = [layouts.columns(table).get("rating", "") for table in tables]
    stated = [ledger.chosen_scale or _stated(table, key) for table, key in zip(tables, keys, strict=True)]
    unstated = [(table, key) for table, key, scale in zip(tables, keys, stated, strict=True) if not scale]
    scores = [score for table, key in unstated for score in _scores(table, key)]
    usual, ledger.history.is_scale_guessed = scale_of(scores)
    ledger.history.scale = usual if scores else next(filter(None, stated), usual)
    for table, key, scale in zip(tables, keys, stated, strict=True):
        if table.above and not table.header:
            ledger.note(f"Everything above {table.where(table.lines[0])} was taken for headings.")
        if key and key not in table.roles().values():
            ledger.note(f"No heading names the ratings, so they were read from column {table.keys.index(key) + 1}.")
        _Sheet(table, ledger, {key: scale or usual}).read()
    if not any("rewatch" in layouts.columns(table) for table in tables):
        ledger.mark_rewatches()


def _stated(table: Table, key: str) -> Scale | None:
    return stated_scale(table.header[table.keys.index(key)][:100]) if key and table.header else None


def _is_list(table: Table, columns: dict[str, str]) -> bool:
    """Whether nothing says that its films were seen."""
    name = stem(table.path).lower()
    if columns.keys() & {"rating", "watched", "rated", "seen", "rewatch"} or re.search(r"watched|\bseen", name):
        return False
    return "review" not in columns or "list" in name


def _scores(table: Table, key: str) -> list[Score]:
    """Without totals, which would widen the scale."""
    rows = zip(table.column(table.roles().get("title", "")), table.column(key), strict=True)
    return [score for title, cell in rows if not FOOTER.fullmatch(title) and (score := read_score(cell))]


class _Sheet:
    def __init__(self, table: Table, ledger: Ledger, scales: dict[str, Scale]) -> None:
        self.table, self.ledger, self.scales = table, ledger, scales
        ledger.history.is_handmade = True
        self.columns = layouts.columns(table)
        self.watched_at = ledger.dates_in(table, self.columns.get("watched", ""))
        self.rated_at = ledger.dates_in(table, self.columns.get("rated", ""))
        self.is_watchlist = is_watchlist(table.path)
        self.is_list = _is_list(table, self.columns)
        self.positions = count(1)
        self.directors: dict[tuple[str, int | None], tuple[str, ...]] = {}

    def read(self) -> None:
        self.ledger.read(self.table, self.record, self.columns)

    def record(self, row: Row) -> Record:
        cells = Row({role: _unguarded(row[key]) for role, key in self.columns.items()})
        if FOOTER.fullmatch(cells["title"]) and not _has_identity(cells):
            return Record(Facts(cells["title"]), skipped="A total or a ruled line, not a film.")
        film = _facts(cells)
        if reason := kinds.why_skipped(cells["type"]):
            return Record(film, skipped=reason)
        record = Record(film, self.key(film))
        score, text = self.score(row), "" if values.is_blank(cells["review"]) else values.markdown(cells["review"])
        watched, rated = self.watched_at(cells["watched"]), self.rated_at(cells["rated"])
        if score is None and (self.is_list or self.is_watchlist or (not watched and UNSEEN.fullmatch(cells["seen"]))):
            record.places = [Listed(self.list_number(), next(self.positions), text, watched)]
            return record
        if score is not None:
            record.rating = Rated(score, rated or watched)
        _add_viewing(record, cells, watched, Reviewed(text, rated or watched) if text else None)
        return record

    def list_number(self) -> int:
        if self.is_watchlist or not self.is_list:
            return self.ledger.watchlist()
        self.ledger.note(
            "A table with no ratings or dates becomes a list."
            " To have its films marked as seen or put on the watchlist, name it “watched” or “watchlist”."
        )
        return self.ledger.list_number(id(self.table), NamedList(stem(self.table.path) or "Imported films"))

    def key(self, film: Facts) -> str:
        """Namesakes by different directors stay apart."""
        if not film.directors or film.imdb_id or film.tmdb_id:
            return ""
        first = self.directors.setdefault((film.title.casefold(), film.year), film.directors)
        return "" if first == film.directors else f"{film} by {film.directors[0]}"

    def score(self, row: Row) -> float | None:
        common = self.ledger.history.scale
        for key, scale in self.scales.items():
            if not UNRATED.fullmatch(row[key]) and (score := values.score(row[key], scale)) is not None:
                return score if scale == common else min(max(score * common.high / scale.high, common.low), common.high)
        return None


def _add_viewing(record: Record, cells: Row, watched: datetime | None, review: Reviewed | None) -> None:
    is_rewatch, tags = cells["rewatch"].lower() in values.YES, values.tags(cells["tags"])
    if watched or is_rewatch or tags:
        score = record.rating.score if record.rating else None
        record.viewings = [Watched(watched.date() if watched else None, is_rewatch, score, tags=tags, review=review)]
    else:
        record.reviews = [review] if review else []
        record.is_seen = record.rating is None


def _unguarded(cell: str) -> str:
    return _GUARD.sub("", cell) if cell.startswith("'") else cell


def _has_identity(cells: Row) -> bool:
    return bool(cells["imdb"] or cells["tmdb"] or re.fullmatch(r"(?:18|19|20)\d\d", cells["year"]))


def _facts(cells: Row) -> Facts:
    """A row with only an id has that for its title."""
    imdb_id, tmdb_id = imdb_id_of(cells["imdb"]), values.whole(cells["tmdb"])
    title = values.title(cells["title"] or imdb_id or (f"TMDB {tmdb_id}" if tmdb_id else ""))
    film, year = with_year(title), values.year(cells["year"])
    if year and film.year != year:
        film = Facts(title, year)
    elif film.year:
        values.year(str(film.year))
    film.imdb_id, film.tmdb_id, film.runtime = imdb_id, tmdb_id, values.runtime(cells["runtime"])
    film.directors, film.genres = values.names(cells["directors"]), values.names(cells["genres"])
    return film
