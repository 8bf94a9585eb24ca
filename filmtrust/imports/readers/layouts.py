"""Works out which column of a member's own spreadsheet holds what."""

import re
from collections.abc import Callable
from dataclasses import replace

from filmtrust.imports.readers import headings, values
from filmtrust.imports.readers.tables import Table
from filmtrust.imports.scales import read_score

SAMPLE = 200
LONGEST_CELL = 400

_YEAR = re.compile(r"(?:1[,.\s']?[89]|2[,.\s']?0)\d\d(?:\.0)?")
"""A spreadsheet may write 1995 as 1,995, which must not pass for two stars."""
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*|(?:\d\d?[ -][a-z]{3,9}|[a-z]{3,9} \d\d?),?[ -]\d{2,4}", re.I)
_IMDB = re.compile(r"(?:.*imdb\.com/.*)?tt\d{5,}.*")
_CERTIFICATE = re.compile(r"G|PG(?:-?13)?|R|NC-17|U|12A|TV-\w+")
_DATED_TITLE = re.compile(r".+\((?:18|19|20)\d\d\)")


def columns(table: Table) -> dict[str, str]:
    """The key of the column for each role. Empty if the table is not one of films."""
    sample = replace(table, lines=table.lines[:SAMPLE])
    return _by_heading(sample) if table.header else _by_content(sample)


def without_headings(table: Table) -> Table:
    """Drops the title rows, or a header in unknown words, from above a table that is read by its content."""
    marks = [key for role, key in columns(table).items() if role != "title"] if not table.header else []
    for at, line in enumerate(table.lines[:5] if marks else []):
        row = table.row(line)
        if _DATED_TITLE.fullmatch(line.cells[0]) or any(_is_value(row[key][:LONGEST_CELL]) for key in marks):
            return replace(table, above=table.lines[:at], lines=table.lines[at:])
    return table


def _by_heading(table: Table) -> dict[str, str]:
    """A few headings mean different things to different people, and the cells below them decide."""
    found = table.roles()
    if note := found.pop("note", None):
        found.setdefault("rating" if _mostly(table, note, read_score) else "review", note)
    if "seen" in found and _mostly(table, found["seen"], _DATE.fullmatch):
        found["watched"] = found.pop("seen")
    if found.get("watched") == "date" and "year" not in found and _mostly(table, "date", _YEAR.fullmatch):
        found["year"] = found.pop("watched")
    if found.get("imdb") == "imdb" and not _mostly(table, "imdb", lambda cell: _IMDB.match(cell) or len(cell) > 4):
        del found["imdb"]  # IMDb's average
    if found.get("tmdb") == "tmdb" and _mostly(table, "tmdb", lambda cell: len(cell) < 3 or not cell.isdecimal()):
        del found["tmdb"]
    if (link := found.pop("link", None)) and _mostly(table, link, _IMDB.fullmatch):
        found.setdefault("imdb", link)
    if "rating" not in found or _mostly(table, found["rating"], _CERTIFICATE.fullmatch):
        spare = [key for key in table.keys if key not in found.values() and not headings.is_not_own_score(key)]
        scores = [key for key in spare if _is_scores(table, key)]
        if len(scores) == 1:
            found["rating"] = scores[0]
    return found if found.keys() & {"title", "imdb", "tmdb"} else {}


def _by_content(table: Table) -> dict[str, str]:
    found: dict[str, str] = {}
    for key in table.keys:
        if _mostly(table, key, _IMDB.fullmatch):
            found.setdefault("imdb", key)
        elif _mostly(table, key, _YEAR.fullmatch):
            found.setdefault("year", key)
        elif _mostly(table, key, _DATE.fullmatch):
            found.setdefault("watched", key)
        elif _is_scores(table, key):
            found.setdefault("rating", key)
        elif _mostly(table, key, lambda cell: any(map(str.isalpha, cell)) and "://" not in cell, share=0.4):
            found.setdefault("title", key)
    if "title" not in found:
        return found if "imdb" in found else {}
    return found if len(found) > 1 or _mostly(table, found["title"], _DATED_TITLE.fullmatch) else {}


def _is_value(cell: str) -> bool:
    return any(test(cell) for test in (_is_score, _YEAR.fullmatch, _DATE.fullmatch, _IMDB.fullmatch))


def _is_score(cell: str) -> bool:
    score = read_score(cell)
    return score is not None and 0 <= score.value <= 100


def _is_scores(table: Table, key: str) -> bool:
    """Rather than the numbers of the rows."""
    numbers = [int(cell) for cell in table.column(key) if cell.isdecimal() and len(cell) < 9]
    is_count = len(numbers) > 1 and numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return not (is_count and key == table.keys[0]) and _mostly(table, key, _is_score)


def _mostly(table: Table, key: str, test: Callable[[str], object], share: float = 0.5) -> bool:
    cells = [cell[:LONGEST_CELL] for cell in table.column(key) if not values.is_blank(cell)]
    return sum(bool(test(cell)) for cell in cells) > share * len(cells)
