"""Splits CSV text into rows, so that a stray quotation mark spoils only its own."""

import csv
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from filmtrust.imports.readers import limits
from filmtrust.imports.readers.errors import DamagedError
from recommender.text import cells_of

SEPARATORS = ",;\t|"


class Line(NamedTuple):
    number: int
    cells: list[str]
    fault: str = ""


def split(lines: Sequence[str], separator: str) -> Iterator[Line]:
    """The rows that are not empty. After a faulty one, reading starts afresh on the next line."""
    at = width = reread = 0
    while at < len(lines):
        start = at
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                end = start + reader.line_num
                if end - at > 2 and width > 2 and all(line.count(separator) == width - 1 for line in lines[at:end]):
                    break  # whole rows, caught between two stray marks
                cells = [cell.strip() for cell in cells]
                if any(cells):
                    width = len(cells)
                    yield Line(at + 1, cells)
                at = end
            else:
                return
        except csv.Error:
            pass
        reread += start + reader.line_num - at
        if reread > limits.MAX_LINES:
            raise DamagedError("The file has too many unmatched quotation marks to be read.")
        yield _alone(lines[at], at + 1, separator)
        at += 1


def _alone(line: str, number: int, separator: str) -> Line:
    if len(line) >= csv.field_size_limit():
        fault = f"The row that starts {line[:40]!r} is too long."
    elif line.count('"') % 2:
        fault = f"A quotation mark is not closed in {line.strip()[:80]!r}."
    else:
        return Line(number, cells_of(line, separator))
    return Line(number, [cell.strip(' "\n') for cell in line[:1000].split(separator)], fault)
