"""Opens each file of an upload as tables or as JSON."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from filmtrust.imports.readers import documents, limits, tables, values, workbooks
from filmtrust.imports.readers.archives import File, Unpacker
from filmtrust.imports.readers.delimited import Line
from filmtrust.imports.readers.documents import Document
from filmtrust.imports.readers.errors import DamagedError
from filmtrust.imports.readers.tables import Table
from recommender.text import decode

_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[\]{"]|\[\s*(?:null|-?\d+)\s*[,\]]\s*[\d{n"]|[\[{]\s*$)')


@dataclass
class Unreadable:
    path: str
    reason: str


Source = Table | Document | Unreadable


def open_all(content: bytes, name: str) -> list[Source]:
    sources: list[Source] = []
    rows = books = 0
    for file in Unpacker().files(content, name):
        path = values.one_line(values.clean(file.path))[-limits.LONGEST_PATH :]
        books += file.is_workbook
        limits.at_most(limits.MAX_WORKBOOKS, books, "workbooks")
        try:
            for source in _open(file, path):
                rows += len(source.lines if isinstance(source, Table) else source.items)
                limits.at_most(limits.MAX_ROWS, rows, "rows")
                sources.append(source)
        except DamagedError as error:
            sources.append(Unreadable(path, str(error)))
    return sources


def _open(file: File, path: str) -> Iterator[Table | Document]:
    if file.content is None:
        raise DamagedError("The file is damaged. Download the export again.")
    if file.is_workbook:
        yield from _sheets(file.content, path)
        return
    text = decode(file.content)
    if text is None:
        raise DamagedError("The file is not text, a spreadsheet or a ZIP. Save it as CSV in UTF-8.")
    yield documents.from_text(path, text) if _JSON.match(text) else tables.from_text(path, values.clean(text))


def _sheets(content: bytes, path: str) -> Iterator[Table]:
    sheets = workbooks.read_sheets(content)
    if sheets is None:
        raise DamagedError("The spreadsheet is damaged or too large to open. Save it as CSV.")
    for name, rows in sheets.items():
        lines = (Line(number, [values.clean(cell).strip() for cell in cells]) for number, cells in rows)
        place = f"{path}/{values.one_line(values.clean(name))[:50]}".removeprefix("/") if len(sheets) > 1 else path
        yield tables.from_lines(place, (line for line in lines if any(line.cells)), "row")
