"""An export, and the files that it is written as."""

import csv
import hashlib
import io
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from recommender.anonymity import datasheet
from recommender.anonymity.linkage import Risk
from recommender.arrays import Sparse, blocks, row_numbers
from recommender.errors import InputError
from recommender.text import inert

BLOCK_LINES = 100_000
FILES = ("ratings.csv", "trust.csv", "films.csv", "trust.graphml", "datasheet.json", "datasheet.md")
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
    is_simulated: bool = False
    """It was made from simulated members, and its datasheet says so."""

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
        """Makes the folder if need be. It replaces an earlier export, but no other file. Returns the datasheet."""
        check_folder(folder := Path(folder))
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
            sheet = datasheet.facts(self.group_size, self.counts, levels, self.risk, checksums, self.is_simulated)
            _save(folder / "datasheet.json", iter([json.dumps(sheet, indent=2), "\n"]))
            _save(folder / "datasheet.md", datasheet.markdown(sheet))
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
        return sheet

    def _films(self) -> Iterator[str]:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["item", *Film._fields])
        writer.writerows([item, *map(_cell, film)] for item, film in enumerate(self.films, 1))
        yield text.getvalue()

    def _graph(self) -> Iterator[str]:
        nodes = "".join(f'<node id="{user + 1}"/>\n' for user in range(self.links.shape[0]))
        yield from _lines(
            GRAPHML + nodes, '<edge source="{}" target="{}"><data key="value">{}</data></edge>\n', self.links
        )
        yield "</graph>\n</graphml>\n"


def check_folder(folder: Path) -> None:
    """Refuses a folder in which writing would replace anything but the unchanged files of an earlier export."""
    for name in FILES:
        if os.path.lexists(path := folder / name) and not _is_from_export(path):
            raise InputError(f"{path} is in the way, and is not from an earlier export. Choose another folder.")


def _is_from_export(path: Path) -> bool:
    try:
        if path.is_symlink() or not path.is_file():
            return False
        sheet = json.loads(path.with_name("datasheet.json").read_bytes())
        described = "".join(datasheet.markdown(sheet))  # it fails on any other JSON
        if path.suffix == ".md":
            return path.read_bytes() == described.encode()
        with path.open("rb") as file:
            return (
                path.suffix == ".json" or hashlib.file_digest(file, "sha256").hexdigest() == sheet["sha256"][path.name]
            )
    except (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return False


def _lines(head: str, form: str, matrix: Sparse) -> Iterator[str]:
    yield head
    rows, values = row_numbers(matrix), np.unique(matrix.data)
    texts = np.array([str(value).removesuffix(".0") for value in values.tolist()], object)
    for block in blocks(matrix.nnz, BLOCK_LINES):
        columns = rows[block] + 1, matrix.indices[block] + 1, texts[np.searchsorted(values, matrix.data[block])]
        yield "".join(map(form.format, *(column.tolist() for column in columns)))


def _cell(value: object) -> object:
    return inert(" ".join(value.split())) if isinstance(value, str) else value


def _save(path: Path, pieces: Iterator[str]) -> str:
    """Returns the file's SHA-256."""
    digest = hashlib.sha256()
    with path.open("wb") as file:
        for piece in pieces:
            file.write(data := piece.encode(errors="replace"))
            digest.update(data)
    return digest.hexdigest()
