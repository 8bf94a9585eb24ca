"""Tells which site an upload came from, and has that site's reader read it."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from filmtrust.core.errors import RefusedError
from filmtrust.imports.history import History, Scale
from filmtrust.imports.readers import criticker, imdb, letterboxd, movielens, own, spreadsheet, trakt
from filmtrust.imports.readers.archives import check_size
from filmtrust.imports.readers.documents import Document
from filmtrust.imports.readers.ledger import Ledger
from filmtrust.imports.readers.sources import Source, Unreadable, open_all
from filmtrust.imports.readers.tables import Table
from filmtrust.imports.scales import HUNDRED, STARS, TEN

NAMED_IN_A_NOTE = 12
UNKNOWN = (
    "No films were found in the file. Upload an export from Letterboxd, IMDb, Trakt, Criticker or MovieLens,"
    " or a spreadsheet with columns headed Title, Year and Rating."
)


class Format(NamedTuple):
    name: str
    scale: Scale
    shape: type[Table | Document]
    recognises: Callable[[Any], bool]
    read: Callable[[list[Any], Ledger], None]
    files: re.Pattern[str] = re.compile(r"\.(?:csv|tsv|xlsx?|ods)$(?<!-logs\.csv)(?<!-tags\.csv)", re.I)
    """The files that would be missed if they were damaged."""


FORMATS = (
    Format("Letterboxd", STARS, Table, letterboxd.recognises, letterboxd.read, letterboxd.FILES),
    Format("IMDb", TEN, Table, imdb.recognises, imdb.read, imdb.FILES),
    Format("Trakt", TEN, Document, trakt.recognises, trakt.read, trakt.FILES),
    Format("Criticker", HUNDRED, Table, criticker.recognises, criticker.read),
    Format("MovieLens", STARS, Table, movielens.recognises, movielens.read),
    Format("Letterboxd import CSV", STARS, Table, spreadsheet.is_for_letterboxd, spreadsheet.read_for_letterboxd),
    Format("Spreadsheet", STARS, Table, spreadsheet.recognises, spreadsheet.read),
)


def read_history(
    content: bytes, *, name: str = "", day_first: bool | None = None, scale: Scale | None = None
) -> History:
    """Raises `RefusedError` for a file that cannot be used.

    `name` is the upload's file name, a hint where the content does not tell which list it is. `day_first` answers an
    `AmbiguousDatesError`. `scale` is the member's own choice, for a spreadsheet or Criticker.
    """
    check_size(content)
    sources = open_all(content, name)
    if export := _own_export(sources):
        return own.read(export.text.encode())
    current = [source for source in sources if not letterboxd.DISCARDED.search(source.path)]
    found = _formats_of(current)
    chosen = next((known for known in FORMATS if any(known is other for _, other in found)), None)
    if chosen is None:
        raise RefusedError(sources[0].reason if len(sources) == 1 and isinstance(sources[0], Unreadable) else UNKNOWN)
    ledger = Ledger(History(chosen.name, chosen.scale), day_first, scale)
    chosen.read([source for source, known in found if known is chosen], ledger)
    is_empty = not ledger.history.records
    _account_for_others(found, chosen, ledger)
    if is_empty:
        faults = "".join(f" {record.where}: {record.error}" for record in ledger.history.records[:1])
        raise RefusedError(f"The file holds no films.{faults}")
    if len(current) < len(sources):
        ledger.note("Deleted and orphaned entries were left out.")
    return ledger.history


def _own_export(sources: list[Source]) -> Document | None:
    for source in sources:
        if isinstance(source, Document) and isinstance(source.value, dict) and "filmtrust" in source.value:
            return source
        if source.path.rpartition("/")[2] == "filmtrust.json" and len(sources) > 1:
            raise RefusedError("filmtrust.json is damaged. Download the export again.")
    return None


def _formats_of(sources: list[Source]) -> list[tuple[Source, Format | None]]:
    """Beside files that say what they are, a table with no header is more likely a wreck or a summary than films."""
    found = [(source, _format_of(source)) for source in sources]
    sure = [(source, None if isinstance(source, Table) and not source.header else known) for source, known in found]
    return sure if any(known for _, known in sure) else found


def _format_of(source: Source) -> Format | None:
    return next((known for known in FORMATS if isinstance(source, known.shape) and known.recognises(source)), None)


def _account_for_others(found: list[tuple[Source, Format | None]], chosen: Format, ledger: Ledger) -> None:
    """Reports a damaged file of interest as an error, and names the rest in a note."""
    unused, foreign = [], []
    for source, known in found:
        if known is chosen or (isinstance(source, Document) and source.value == []):
            continue
        if known:
            foreign.append(source.path)
        elif not chosen.files.search(source.path):
            unused.append(source.path)
        else:
            reason = source.reason if isinstance(source, Unreadable) else "The file is damaged, or holds no films."
            ledger.fail(source.path, reason, source.path)
    if unused:
        ledger.note(f"Left out, as holding nothing to import: {_listed(unused)}.")
    if foreign:
        ledger.note(f"Left out, as being in another format: {_listed(foreign)}. Upload such files on their own.")


def _listed(paths: list[str]) -> str:
    more = len(paths) - NAMED_IN_A_NOTE
    return ", ".join(paths[:NAMED_IN_A_NOTE]) + (f" and {more} more" if more > 0 else "")
