"""Letterboxd's export: the whole ZIP, or any file from it."""

import re
from collections import defaultdict
from itertools import count

from filmtrust.films.facts import Facts
from filmtrust.imports.history import Listed, NamedList, Rated, Record, Reviewed, Watched
from filmtrust.imports.readers import dates, headings, values
from filmtrust.imports.readers.errors import RowError
from filmtrust.imports.readers.ledger import Ledger, is_watchlist, stem
from filmtrust.imports.readers.tables import Row, Table
from filmtrust.imports.scales import STARS

FILES = re.compile(r"(?:^|/)(?<!likes/)(?:watched|ratings|diary|reviews|watchlist|likes/films|lists/[^/]+)\.csv$", re.I)
DISCARDED = re.compile(r"(?:^|/)(?:deleted|orphaned)/", re.I)
ORDER = ("watched", "ratings", "watchlist", "likes", "films", "list", "entries")
"""Entries come last, since only the other files tell namesakes apart."""
MOST_NAMESAKES = 20


def recognises(table: Table) -> bool:
    is_list = table.has("position", "name", "year", "url") and not table.has("rating")
    return is_list or table.has("date", "name", "year", "letterboxduri")


def read(tables: list[Table], ledger: Ledger) -> None:
    export = _Export(ledger, has_ratings=any(_kind(table) == "ratings" and table.lines for table in tables))
    for table in sorted(tables, key=lambda table: (ORDER.index(_kind(table)), table.has("review"))):
        match _kind(table):
            case "watched":
                ledger.read(table, export.watched)
            case "ratings":
                export.read_ratings(table)
            case "entries":
                export.read_entries(table)
            case kind if table.lines or kind == "list":
                export.read_list(table, _list_number(table, kind, ledger))


def _kind(table: Table) -> str:
    if table.has("position") and not table.has("letterboxduri"):
        return "list"
    if table.has("watcheddate") or table.has("review"):
        return "entries"
    if table.has("rating"):
        return "ratings"
    if is_watchlist(table.path):
        return "watchlist"
    if "watched" in stem(table.path).lower():
        return "watched"
    return "likes" if re.search(r"like[sd]|(?:^|/)films(?: ?\(\d+\))?\.csv$", table.path.lower()) else "films"


def _list_number(table: Table, kind: str, ledger: Ledger) -> int:
    if kind == "watchlist":
        return ledger.watchlist()
    if kind == "likes":
        return ledger.list_number(kind, NamedList("Liked films"))
    if kind == "films":
        ledger.note(
            "Letterboxd writes watched films, the watchlist and likes alike, so these films become the list"
            " “From Letterboxd”. To say which they are, name the file watched.csv, watchlist.csv or likes.csv."
        )
        return ledger.list_number(kind, NamedList("From Letterboxd"))
    about = Row()
    if len(table.above) >= 2:
        about.update(zip(map(headings.key, table.above[-2].cells), table.above[-1].cells, strict=False))
    named = NamedList(about["name"] or stem(table.path))
    return ledger.list_number(id(table), ledger.describe(named, about["description"], about["date"], dates.reader()))


def _facts(row: Row) -> Facts:
    if "letterboxduri" not in row and "url" not in row:
        raise RowError(f"The row {values.shown(','.join(row.values()))} is cut short.")
    return Facts(values.title(row["name"]), values.year(row["year"]))


class _Export:
    def __init__(self, ledger: Ledger, has_ratings: bool) -> None:
        self.ledger = ledger
        self.has_ratings = has_ratings
        self.namesakes: dict[tuple[str, int | None], dict[str, None]] = defaultdict(dict)
        self.seen: dict[str, float | None] = {}
        """The present rating of each film that was watched or rated, by its address."""
        self.entries: dict[tuple[str, str], tuple[Watched | None, str]] = {}

    def film(self, row: Row) -> Record:
        film = _facts(row)
        known = self.namesakes[film.title, film.year]
        if address := row["letterboxduri"] or row["url"]:
            known[address] = None
        return Record(film, address or self.address_of(film, None))

    def address_of(self, film: Facts, score: float | None) -> str:
        """Of namesakes, the one that was seen, or else the one with that score. Empty if that does not settle it."""
        known = self.namesakes[film.title, film.year]
        if len(known) > MOST_NAMESAKES:
            return ""
        seen = [address for address in known if address in self.seen]
        alike = [address for address in seen if self.seen[address] == score]
        return next((found[0] for found in (list(known), seen, alike) if len(found) == 1), "")

    def watched(self, row: Row) -> Record:
        record = self.film(row)
        record.is_seen = True
        self.seen.setdefault(record.key, None)
        return record

    def read_ratings(self, table: Table) -> None:
        read_date = self.ledger.dates_in(table, "date")

        def convert(row: Row) -> Record:
            record = self.film(row)
            record.rating = Rated(values.required_score(row["rating"], STARS), read_date(row["date"]))
            self.seen[record.key] = record.rating.score
            return record

        self.ledger.read(table, convert)

    def read_list(self, table: Table, number: int) -> None:
        read_date = self.ledger.dates_in(table, "date")
        positions = count(1)

        def convert(row: Row) -> Record:
            record = self.film(row)
            position = next(positions)
            note = values.markdown(row["description"], "note")
            record.places = [Listed(number, values.position(row["position"]) or position, note, read_date(row["date"]))]
            return record

        self.ledger.read(table, convert)

    def read_entries(self, table: Table) -> None:
        """The diary or the reviews. An entry in both has the same address, and is one viewing."""
        logged_at, watched_at = self.ledger.dates_in(table, "date"), self.ledger.dates_in(table, "watcheddate")

        def convert(row: Row) -> Record:
            film = _facts(row)
            score = values.score(row["rating"], STARS)
            logged, watched = logged_at(row["date"]), watched_at(row["watcheddate"])
            text = values.markdown(row["review"])
            review = Reviewed(text, logged) if text else None
            entry = film.title, f"{row['letterboxduri'] or film.year} {watched}"
            viewing, address = self.entries.get(entry) or (None, self.address_of(film, score))
            record = Record(film, address, is_seen=not watched)
            if score is not None and not self.has_ratings:
                record.rating = Rated(score, watched or logged)
            if watched and not viewing:
                is_rewatch = row["rewatch"].lower() in values.YES
                viewing = Watched(watched.date(), is_rewatch, score, tags=values.tags(row["tags"]))
                record.viewings = [viewing]
            if viewing:
                viewing.review = review or viewing.review
            elif review:
                record.reviews = [review]
            self.entries[entry] = viewing, address
            return record

        self.ledger.read(table, convert)
