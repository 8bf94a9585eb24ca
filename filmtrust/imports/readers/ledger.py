"""Gathers rows into one record for each film, and accounts for every row."""

import re
from collections.abc import Callable, Hashable
from datetime import date

from filmtrust.films.facts import LONGEST_TITLE
from filmtrust.imports.history import History, NamedList, Rated, Record, Scale
from filmtrust.imports.readers import dates, values
from filmtrust.imports.readers.errors import RowError
from filmtrust.imports.readers.tables import Row, Table
from filmtrust.ratings.models import LONGEST_LIST_NAME

_WATCHLIST = re.compile(r"watch ?list|wish ?list|\bto ?(?:watch|see)\b")


def stem(path: str) -> str:
    """A file's name without its folder, its ending, or the `(1)` of a second download."""
    return re.sub(r"(?: ?\(\d+\))?(?:\.\w{2,4})?$", "", path.rpartition("/")[2])


def is_watchlist(path: str) -> bool:
    return bool(_WATCHLIST.search(re.sub(r"[-_]", " ", stem(path).lower())))


class Ledger:
    def __init__(self, history: History, day_first: bool | None, chosen_scale: Scale | None) -> None:
        self.history = history
        self.day_first = day_first
        self.chosen_scale = chosen_scale
        self._films: dict[Hashable, Record] = {}
        self._listed: set[tuple[Hashable, int]] = set()
        self._lists: dict[Hashable, int] = {}

    def dates_in(self, table: Table, key: str) -> dates.Dates:
        return dates.in_column(table, key, self.day_first)

    def read(self, table: Table, convert: Callable[[Row], Record], roles: dict[str, str] | None = None) -> None:
        """Adds what `convert` makes of each row, or the reason why it could not."""
        width = len(table.header)
        seen = set()
        roles = roles or table.roles()
        for line in table.lines:
            row = table.row(line)
            try:
                if line.fault:
                    raise RowError(line.fault)
                if width and any(line.cells[width:]):
                    extra = values.shown(next(filter(None, line.cells[width:])))
                    raise RowError(f"The row has more cells than the header: {extra} is in no column.")
                record = convert(row)
            except RowError as error:
                self.fail(table.where(line), str(error), row[roles.get("title", "")], row[roles.get("year", "")])
                continue
            if record.viewings or record.reviews:
                if (cells := tuple(line.cells)) in seen:
                    record.viewings, record.reviews = [], []
                seen.add(cells)
            self.add(record, table.where(line))

    def add(self, new: Record, where: str) -> None:
        film, new.key = new.film, new.key[-LONGEST_TITLE:]
        identity = new.skipped, new.key or film.imdb_id or film.tmdb_id or (film.title.casefold(), film.year)
        places, new.places, new.where = new.places, [], where
        record = self._films.setdefault(identity, new)
        if record is new:
            self.history.records.append(new)
        else:
            record.rows += new.rows
            record.rating = _newest(record.rating, new.rating)
            record.viewings += new.viewings
            record.reviews += new.reviews
            record.is_seen |= new.is_seen
        record.is_seen &= not record.viewings
        for place in places:
            if (identity, place.list_number) not in self._listed:
                self._listed.add((identity, place.list_number))
                record.places.append(place)

    def fail(self, where: str, reason: str, title: str = "", year: str = "") -> None:
        self.history.records.append(Record(values.label(title, year), where=where, error=reason))

    def note(self, sentence: str) -> None:
        if sentence not in self.history.notes:
            self.history.notes.append(sentence)

    def watchlist(self) -> int:
        return self.list_number("watchlist", NamedList("Watchlist", is_watchlist=True))

    def list_number(self, identity: Hashable, named: NamedList) -> int:
        """Adds the list, unless one with that identity is there."""
        if identity not in self._lists:
            named.name = values.one_line(named.name) or "Untitled list"
            if len(named.name) > LONGEST_LIST_NAME:
                named.name = f"{named.name[: LONGEST_LIST_NAME - 1]}…"
                self.note(f"The name of the list {values.shown(named.name)} was cut to {LONGEST_LIST_NAME} characters.")
            self._lists[identity] = len(self.history.lists)
            self.history.lists.append(named)
        return self._lists[identity]

    def describe(self, named: NamedList, description: str, created: str, read_date: dates.Dates) -> NamedList:
        """Gives a list its description and date. A fault in either costs none of its films."""
        try:
            named.description = values.markdown(description, "description")
            named.at = read_date(created)
        except RowError as error:
            self.note(f"Part of the list {values.shown(named.name)} was left out. {error}")
        return named

    def mark_rewatches(self) -> None:
        """For files that do not say: every viewing after a film's first."""
        for record in self.history.records:
            for viewing in sorted(record.viewings, key=lambda viewing: viewing.on or date.min)[1:]:
                viewing.is_rewatch = True


def _newest(old: Rated | None, new: Rated | None) -> Rated | None:
    """Where the dates do not tell, the one further down the file."""
    if old is None or new is None:
        return old or new
    return old if old.at and new.at and old.at > new.at else new
