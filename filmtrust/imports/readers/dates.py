"""Reads dates, with one order of day and month for a whole column."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache

from filmtrust.films.facts import FIRST_YEAR
from filmtrust.imports.readers.errors import AmbiguousDatesError, RowError
from filmtrust.imports.readers.tables import Table
from filmtrust.imports.readers.values import is_blank, shown

Dates = Callable[[str], datetime | None]

USUAL_FORMS = ("%a %b %d %H:%M:%S %Y", "%b %d %Y, %H:%M", "%d %b %Y", "%d %B %Y", "%B %d, %Y")
"""strptime reads these many times faster than dateutil does. It keeps only five compiled."""
SPREADSHEET_EPOCH = datetime(1899, 12, 30)

_NUMERIC = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?:,? (.+))?")
_SERIAL = re.compile(r"[2-7]\d{4}(?:\.\d+)?")


def in_column(table: Table, key: str, day_first: bool | None) -> Dates:
    """A reader for a column. `day_first` counts only where the dates themselves leave the order open."""
    lead, doubtful = 0, None
    for line, text in zip(table.lines, table.column(key), strict=True):
        if found := _NUMERIC.fullmatch(text):
            first, second = int(found[1]), int(found[3])
            lead += (second <= 12 < first <= 31) - (first <= 12 < second <= 31)
            if first != second and first <= 12 and second <= 12:
                doubtful = doubtful or (line, found)
    if lead or not doubtful:
        return reader(lead > 0 if lead else day_first)
    line, found = doubtful
    if day_first is None and found[2] != ".":  # dotted dates always start with the day
        raise AmbiguousDatesError(
            f"The date {shown(found[0])} ({table.where(line)}) could have the day or the month first."
            " Say which, or write the dates as YYYY-MM-DD."
        )
    return reader(day_first)


def reader(day_first: bool | None = None) -> Dates:
    @cache
    def read(text: str) -> datetime | None:
        if is_blank(text):
            return None
        try:
            return checked(_parse(text, day_first is not False), text)
        except (ValueError, ArithmeticError):
            raise _unreadable(text) from None

    return read


def checked(moment: datetime, text: str) -> datetime:
    """With a time zone, if it lies between the first film and now."""
    moment = moment if moment.utcoffset() is not None else moment.replace(tzinfo=UTC)
    if moment.year < FIRST_YEAR or (moment.utcoffset() or timedelta()).total_seconds() % 60:  # JSON has no such zone
        raise _unreadable(text)
    if moment > datetime.now(UTC) + timedelta(hours=14):  # it is already tomorrow somewhere
        raise RowError(f"The date {shown(text)} is in the future.")
    return moment


def _unreadable(text: str) -> RowError:
    return RowError(f"The date {shown(text)} cannot be read. Write it as YYYY-MM-DD.")


def _parse(text: str, day_first: bool) -> datetime:
    if _SERIAL.fullmatch(text):
        return SPREADSHEET_EPOCH + timedelta(seconds=round(float(text) * 86_400))
    if len(text) == 10 and text.isdecimal():
        return datetime.fromtimestamp(int(text), UTC)
    if found := _NUMERIC.fullmatch(text):
        day, month = (found[1], found[3]) if day_first else (found[3], found[1])
        year = int(found[4])
        if year < 100:
            year += 2000 if year < 70 else 1900
        text = f"{datetime(year, int(month), int(day)):%Y-%m-%d} {found[5] or ''}".strip()
    return _spelled(text)


def _spelled(text: str) -> datetime:
    """Parts that the text lacks are never filled in: a missing year comes out as year 4, and is rejected as such."""
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    for form in USUAL_FORMS:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    if len(text) > 60 or not re.match(r"\d{4}\D|.*[a-zA-Z]{3}", text):
        raise ValueError
    from dateutil import parser

    moment = parser.parse(text, default=datetime(4, 1, 1), tzinfos=lambda _, offset: offset)
    if moment.day == 1 and parser.parse(text, default=datetime(4, 1, 2), ignoretz=True).day != 1:
        raise ValueError
    return moment
