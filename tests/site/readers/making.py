"""Made-up files."""

import io
import json
import zipfile
from datetime import UTC, datetime
from itertools import groupby, starmap
from string import ascii_uppercase
from xml.sax.saxutils import escape

from filmtrust.imports.readers import read_history

FILMS = "Date,Name,Year,Letterboxd URI\n"
RATINGS = "Date,Name,Year,Letterboxd URI,Rating\n"
DIARY = "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date\n"
REVIEWS = "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Review,Tags,Watched Date\n"


def read(content, **options):
    return read_history(content.encode() if isinstance(content, str) else content, **options)


def scores(history):
    return {record.film.title: record.rating.score for record in history.records if record.rating}


def errors(history):
    return {record.where: record.error for record in history.records if record.error}


def rows(history):
    return sum(record.rows for record in history.records)


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for path, content in files.items():
            text = content if isinstance(content, str | bytes) else json.dumps(content)
            archive.writestr(zipfile.ZipInfo(path), text, compression)
    return buffer.getvalue()


def workbook(**sheets):
    """An xlsx file, from the cells of each sheet by their addresses."""
    base = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    names = "".join(f'<sheet name="{name}" sheetId="{at}" r:id="r{at}"/>' for at, name in enumerate(sheets, 1))
    links = "".join(
        f'<Relationship Id="r{at}" Type="{base}/worksheet" Target="worksheets/s{at}.xml"/>'
        for at in range(1, len(sheets) + 1)
    )
    book = f'<Relationship Id="b" Type="{base}/officeDocument" Target="xl/workbook.xml"/>'
    files = {
        "_rels/.rels": f"<Relationships>{book}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{base}"><sheets>{names}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    for at, cells in enumerate(sheets.values(), 1):
        rows = groupby(cells.items(), lambda cell: cell[0].lstrip(ascii_uppercase))
        body = "".join(f"<row>{''.join(starmap(_cell, row))}</row>" for _, row in rows)
        files[f"xl/worksheets/s{at}.xml"] = f"<worksheet><sheetData>{body}</sheetData></worksheet>"
    return zipped(files)


def _cell(address, value):
    if isinstance(value, str):
        return f'<c r="{address}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f'<c r="{address}"><v>{value}</v></c>'
