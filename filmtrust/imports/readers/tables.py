"""Finds the table in a CSV file or a sheet: its separator, its header and its rows."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from filmtrust.imports.readers import delimited, headings, limits
from filmtrust.imports.readers.delimited import Line

OPENING_ROWS = 25
WIDEST = 200

_NUMBER = re.compile(r"\d[\d.,]*")


class Row(dict[str, str]):
    """Cells by the key of their heading. A missing one is empty."""

    def __missing__(self, key: str) -> str:
        return ""


@dataclass
class Table:
    path: str
    above: list[Line]
    """The rows before the header."""
    header: list[str]
    """Empty if there is none."""
    lines: list[Line]
    unit: str = "line"

    def __post_init__(self) -> None:
        self.keys: list[str] = []
        width = len(self.header) or max((len(line.cells) for line in self.lines[:OPENING_ROWS]), default=0)
        for column, heading in enumerate((self.header or [""] * width)[:WIDEST]):
            key = headings.key(heading)
            self.keys.append(key if key and key not in self.keys else f"#{column}")

    def has(self, *keys: str) -> bool:
        return all(key in self.keys for key in keys)

    def roles(self) -> dict[str, str]:
        """The key of the column for each role that a heading names."""
        return {role: self.keys[column] for role, column in headings.roles(self.header[:WIDEST]).items()}

    def row(self, line: Line) -> Row:
        return Row(zip(self.keys, line.cells, strict=False))

    def column(self, key: str) -> list[str]:
        """A cell for each line."""
        at = self.keys.index(key) if key in self.keys else None
        return [line.cells[at] if at is not None and at < len(line.cells) else "" for line in self.lines]

    def where(self, line: Line) -> str:
        return f"{self.path}, {self.unit} {line.number}".removeprefix(", ")


def from_text(path: str, text: str) -> Table:
    limits.at_most(limits.MAX_LINES, max(text.count("\n"), text.count("\r")), "lines")
    limits.at_most(limits.MAX_VALUES, max(map(text.count, delimited.SEPARATORS)), "cells")
    lines = io.StringIO(text, newline=None).readlines()
    separator = max(delimited.SEPARATORS, key=lambda separator: _fit(lines, separator))
    return from_lines(path, delimited.split(lines, separator))


def from_lines(path: str, source: Iterable[Line], unit: str = "line") -> Table:
    lines = list(islice(source, limits.MAX_ROWS + OPENING_ROWS + 1))
    strength, at = _header(lines[:OPENING_ROWS])
    if not strength:
        return Table(path, [], [], lines, unit)
    header = lines[at].cells
    return Table(path, lines[:at], header, [line for line in lines[at + 1 :] if line.cells != header], unit)


def _fit(lines: list[str], separator: str) -> tuple[int, int, bool]:
    """How well a separator reveals a header, or else splits rows. Commas also occur in titles and numbers."""
    opening = list(islice(delimited.split(lines, separator), OPENING_ROWS))
    strength, at = _header(opening)
    widths = [len(line.cells) for line in opening]
    return strength if strength and widths[at] > 1 else 0, len(widths) - widths.count(1), separator != ","


def _header(opening: list[Line]) -> tuple[int, int]:
    """The strength of the likeliest header, which is 0 if there is none, and its place."""
    strengths = [(_strength(line.cells[:WIDEST], opening[at + 1 :]), at) for at, line in enumerate(opening)]
    return max(strengths, key=lambda found: found[0], default=(0, 0))


def _strength(cells: list[str], below: list[Line]) -> int:
    """How many known headings a row has, unless it is a title above the table or a film called Film."""
    roles = headings.roles(cells)
    if not roles.keys() & {"title", "imdb", "tmdb"}:
        return 0
    if len(roles) < 3 and any(map(_NUMBER.fullmatch, cells)):
        return 0
    if _filled(cells) == 1 and sum(_filled(line.cells) > 1 for line in below) * 2 > len(below):
        return 0
    is_list = {"position", "name", "url"} <= set(map(str.lower, cells))  # Letterboxd has another header above this
    return len(roles) + (WIDEST if is_list else 0)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")
