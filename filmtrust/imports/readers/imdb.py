"""IMDb's ratings, watchlist and lists, of every generation."""

import re
from collections import defaultdict
from itertools import count

from filmtrust.films.facts import LONGEST_TITLE, Facts, imdb_id_of
from filmtrust.imports.history import Listed, NamedList, Rated, Record
from filmtrust.imports.readers import dates, kinds, values
from filmtrust.imports.readers.errors import RowError
from filmtrust.imports.readers.ledger import Ledger, is_watchlist, stem
from filmtrust.imports.readers.tables import Row, Table
from filmtrust.imports.scales import TEN

FILES = re.compile(r"(?:^|/)(?:ratings|watchlist)\.csv$", re.I)
LONGEST_EPISODE = 70

_NO_NAME = re.compile(r"|[-0-9a-f]{32,36}|ls\d+|export|upload", re.I)


def recognises(table: Table) -> bool:
    return table.has("const", "title") and any(map(table.has, ("yourrating", "yourated", "position")))


def read(tables: list[Table], ledger: Ledger) -> None:
    for table in tables:
        _read(table, ledger)


def _read(table: Table, ledger: Ledger) -> None:
    scores = "yourated" if table.has("yourated") else "yourrating"
    number = _list_number(table, ledger) if _is_list(table) else None
    rated = "created" if number is None and not table.has("daterated") else "daterated"
    rated_at, added_at = _dates(table, rated, ledger), _dates(table, "created", ledger)
    reasons = _reasons_to_skip(table)
    positions = count(1)

    def convert(row: Row) -> Record:
        position = next(positions)
        imdb_id = imdb_id_of(row["const"]) or imdb_id_of(row["url"])
        if reason := reasons[row["titletype"]]:
            return Record(values.label(row["title"], row["year"]), imdb_id or "", skipped=reason)
        if row["const"] and not imdb_id:
            raise RowError(f"{values.shown(row['const'])} is not the IMDb id of a title.")
        record = Record(_facts(row, imdb_id))
        score = (values.required_score if number is None else values.score)(row[scores], TEN)
        if score is not None:
            record.rating = Rated(score, rated_at(row[rated]))
        if number is not None:
            note = values.markdown(row["description"], "note")
            record.places = [
                Listed(number, values.position(row["position"]) or position, note, added_at(row["created"]))
            ]
        return record

    ledger.read(table, convert)


def _facts(row: Row, imdb_id: str | None) -> Facts:
    title = values.title(row["title"] or row["originaltitle"] or imdb_id or "")
    original = values.one_line(row["originaltitle"])
    return Facts(
        title,
        values.year(row["year"]),
        original_title=original if original != title and len(original) <= LONGEST_TITLE else "",
        directors=values.names(row["directors"]),
        genres=values.names(row["genres"]),
        runtime=values.runtime(row["runtimemins"]),
        imdb_id=imdb_id,
    )


def _dates(table: Table, key: str, ledger: Ledger) -> dates.Dates:
    """IMDb's own `1/2/2026` has the month first. Padded to `01/02/2026`, it has been through a spreadsheet."""
    if ledger.day_first is None and not any(re.match(r"(?:\d+/)?0\d/|\d\d?[-.]", text) for text in table.column(key)):
        return dates.in_column(table, key, day_first=False)
    return ledger.dates_in(table, key)


def _is_list(table: Table) -> bool:
    """Until 2017 ratings had the columns of a list too, but then every row is rated and none modified."""
    if not table.has("yourated") or is_watchlist(table.path):
        return table.has("position")
    unrated = table.column("yourated").count("")
    return unrated * 2 > len(table.lines) or (unrated > 0 and any(table.column("modified")))


def _list_number(table: Table, ledger: Ledger) -> int:
    if is_watchlist(table.path):
        return ledger.watchlist()
    name = stem(table.path).replace("_", " ")
    if _NO_NAME.fullmatch(name):
        name = "IMDb list"
        ledger.note(
            "IMDb's file does not say which list it is, so its films become the list “IMDb list”."
            " To choose, name the file after the list, or watchlist.csv."
        )
    return ledger.list_number(id(table), NamedList(name))


def _reasons_to_skip(table: Table) -> dict[str, str]:
    """For each type in the file. One in an unknown language is judged by its rows."""
    unknown = defaultdict(list)
    reasons = {"": ""}
    for line, kind in zip(table.lines, table.column("titletype"), strict=True):
        if (reason := kinds.why_skipped(kind)) is not None:
            reasons[kind] = reason
        elif kind:
            unknown[kind].append(table.row(line))
    for kind, rows in unknown.items():
        if table.has("directors") and sum(not row["directors"] for row in rows) * 2 > len(rows):
            reasons[kind] = kinds.SERIES
        else:
            reasons[kind] = kinds.EPISODE if sum(map(_is_like_episode, rows)) * 2 > len(rows) else ""
    return reasons


def _is_like_episode(row: Row) -> bool:
    return ": " in row["title"] and (values.runtime(row["runtimemins"]) or 0) <= LONGEST_EPISODE
