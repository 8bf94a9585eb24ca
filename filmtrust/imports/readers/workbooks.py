"""Reads xlsx, xls and ods in a child process, which is this file run as a script.

Calamine lays a sheet out in full, and aborts the process if memory runs out: one stray cell in the far corner of a
tiny workbook is enough.
"""

import json
import resource
import subprocess
import sys
from contextlib import suppress
from io import BytesIO

MEMORY = 2**30
SECONDS = 30
MOST_OUTPUT = 50 * 2**20

Sheets = dict[str, list[tuple[int, list[str]]]]


def read_sheets(content: bytes) -> Sheets | None:
    """The number and the cells of each filled row of each visible sheet. None if it is damaged or too large."""
    command = [sys.executable, "-P", __file__]
    try:
        child = subprocess.run(command, input=content, capture_output=True, timeout=SECONDS, check=True)
    except subprocess.SubprocessError:
        return None
    sheets: Sheets | None = json.loads(child.stdout) if len(child.stdout) <= MOST_OUTPUT else None
    return sheets


def _sheets(content: bytes) -> Sheets:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum  # only the child loads it

    book = CalamineWorkbook.from_filelike(BytesIO(content))
    sheets = {}
    for sheet in book.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible:
            rows = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            filled = ((number, row) for number, row in enumerate(rows, 1) if row.count("") < len(row))
            sheets[sheet.name] = [(number, list(map(_text, row))) for number, row in filled]
    return {name: rows for name, rows in sheets.items() if rows}


def _text(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    print(json.dumps(_sheets(sys.stdin.buffer.read())))
