"""An export, and the files that it is written as."""

import csv
import hashlib
import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from recommender.anonymity import datasheet
from recommender.anonymity.linkage import Risk
from recommender.arrays import Sparse, blocks, row_numbers
from recommender.errors import InputError

BLOCK_LINES = 100_000
GRAPHML = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="value" for="edge" attr.name="value" attr.type="double"/>
<graph edgedefault="directed">
"""


class Film(NamedTuple):
    title: str | None = None
    year: int | None = None
    imdb_id: str | None = None


@dataclass(frozen=True)
class Export:
    """Users and items are in random order. In the files, each one's id is its row or column plus 1."""

    ratings: Sparse
    links: Sparse
    films: list[Film]
    risk: Risk
    group_size: int | None
    """None for a pseudonymised export."""

    @property
    def counts(self) -> dict[str, int]:
        return {
            "users": self.ratings.shape[0],
            "items": len(self.films),
            "named_items": sum(map(any, self.films)),
            "ratings": self.ratings.nnz,
            "links": self.links.nnz,
        }

    def write(self, folder: str | Path) -> dict[str, Any]:
        """Makes the folder if need be, and replaces an earlier export in it. Returns the datasheet."""
        folder = Path(folder)
        files = {
            "ratings.csv": _lines("user,item,rating\n", "{},{},{}\n", self.ratings),
            "trust.csv": _lines("truster,trusted,value\n", "{},{},{}\n", self.links),
            "films.csv": self._films(),
            "trust.graphml": self._graph(),
        }
        try:
            folder.mkdir(parents=True, exist_ok=True)
            checksums = {name: _save(folder / name, pieces) for name, pieces in files.items()}
            levels = np.unique(self.links.data).tolist()
            sheet = datasheet.facts(self.group_size, self.counts, levels, self.risk, checksums)
            _save(folder / "datasheet.json", iter([json.dumps(sheet, indent=2), "\n"]))
            _save(folder / "datasheet.md", datasheet.markdown(sheet))
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
        return sheet

    def _films(self) -> Iterator[str]:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["item", *Film._fields])
        writer.writerows([item, *map(_inert, film)] for item, film in enumerate(self.films, 1))
        yield text.getvalue()

    def _graph(self) -> Iterator[str]:
        nodes = "".join(f'<node id="{user + 1}"/>\n' for user in range(self.links.shape[0]))
        yield from _lines(
            GRAPHML + nodes, '<edge source="{}" target="{}"><data key="value">{}</data></edge>\n', self.links
        )
        yield "</graph>\n</graphml>\n"


def _lines(head: str, form: str, matrix: Sparse) -> Iterator[str]:
    yield head
    rows, values = row_numbers(matrix), np.unique(matrix.data)
    texts = np.array([str(value).removesuffix(".0") for value in values.tolist()], object)
    for block in blocks(matrix.nnz, BLOCK_LINES):
        columns = rows[block] + 1, matrix.indices[block] + 1, texts[np.searchsorted(values, matrix.data[block])]
        yield "".join(map(form.format, *(column.tolist() for column in columns)))


def _inert(cell: object) -> object:
    """Text on one line. An apostrophe keeps a spreadsheet from running it as a formula."""
    if not isinstance(cell, str):
        return cell
    text = " ".join(cell.split())
    return f"'{text}" if text.startswith(tuple("=+-@")) else text


def _save(path: Path, pieces: Iterator[str]) -> str:
    """Returns the file's SHA-256."""
    digest = hashlib.sha256()
    with path.open("wb") as file:
        for piece in pieces:
            file.write(data := piece.encode(errors="replace"))
            digest.update(data)
    return digest.hexdigest()
