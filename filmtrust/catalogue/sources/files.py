"""Finds a data set's tables, by their headers rather than their names, and streams their lines."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import IO

from filmtrust.core.errors import RefusedError
from recommender.text import DAMAGE, SEPARATORS, cannot_read, column_name, decode, unpacked

Progress = Callable[[str, int, int], None]
"""Told a stage, how much of it is done, and out of how much."""
File = Path | zipfile.Path

SUFFIXES = (".csv", ".tsv", ".dat", ".txt", ".gz")
PIECE = 2**20
LARGEST_SMALL_TABLE = 200 * 2**20
_DAMAGE = (*DAMAGE, ValueError, OverflowError, RuntimeError)
"""With what zipfile raises for an impossible offset or a password."""


class Role(Enum):
    """Each with the columns that mark it."""

    MOVIES = ("movieid", "title")
    LINKS = ("movieid", "imdbid")
    RATINGS = ("userid", "movieid", "rating")
    TITLES = ("tconst", "titletype", "primarytitle")
    OTHER_TITLES = ("titleid", "title")
    VOTES = ("tconst", "numvotes")
    CREW = ("tconst", "directors")
    NAMES = ("nconst", "primaryname")


_HEADLESS = {
    r"\d+::.*[^\d:].*::[^:\d]*": ["movieid", "title", "genres"],
    r"\d+::\d+::[\d.]+(::\d+)?": ["userid", "movieid", "rating"],
}


@dataclass(frozen=True)
class Table:
    file: File
    separator: str
    columns: list[str]
    first_line: int
    """Of its data, counted from 1."""

    @property
    def name(self) -> str:
        return self.file.name

    def pieces(self, progress: Progress) -> Iterator[tuple[int, list[str]]]:
        """Its lines, a megabyte at a time, with the number of the first. Such large tables are in UTF-8."""
        with _opened(self.file) as (raw, content):
            text = io.TextIOWrapper(content, "utf-8", errors="replace")
            size, number = _size(self.file), self.first_line
            for _ in range(self.first_line - 1):
                text.readline()
            while piece := text.read(PIECE):
                rest = text.readline(PIECE)
                lines = (piece + rest).removesuffix("\n").split("\n")
                if len(rest) == PIECE:
                    raise RefusedError(f"{self.name}, line {number + len(lines) - 1}, is over the limit of 1 MB.")
                yield number, lines
                number += len(lines)
                progress(f"Reading {self.name}", raw.tell(), size)

    def lines(self) -> list[str]:
        """The whole of a small table, in any usual encoding."""
        with _opened(self.file) as (_, content):
            data = content.read(LARGEST_SMALL_TABLE + 1)
        if len(data) > LARGEST_SMALL_TABLE:
            raise RefusedError(f"{self.name} is over the limit of {LARGEST_SMALL_TABLE >> 20} MB, unpacked.")
        if (text := decode(data)) is None:
            raise RefusedError(f"{self.name} is not a text file.")
        return io.StringIO(text, newline=None).readlines()[self.first_line - 1 :]


def tables_at(path: Path) -> dict[Role, Table]:
    """The first table found for each role. A file that is named comes before those beside it."""
    try:
        if path.is_dir():
            files = _within(path)
        elif zipfile.is_zipfile(path):
            files = _within(zipfile.Path(path))
        else:
            path.stat()
            files = [path, *_within(path.parent, depth=0)] if _table(path) else []
    except _DAMAGE as error:
        raise RefusedError(cannot_read(path, error)) from None
    tables: dict[Role, Table] = {}
    for file in files:
        if found := _table(file):
            for role in found[0]:
                tables.setdefault(role, found[1])
    return tables


def _within(folder: File, depth: int = 1) -> list[File]:
    """Its files or, if it holds none that could be tables, those of the folders in it."""
    visible = (one for one in folder.iterdir() if one.name[:1] not in "._" and one.name.isprintable())
    entries: list[File] = sorted(visible, key=lambda one: one.name)
    files = [one for one in entries if one.name.lower().endswith(SUFFIXES) and one.is_file()]
    if files or not depth:
        return files
    return [file for one in entries if one.is_dir() for file in _within(one, depth - 1)]


def _table(file: File) -> tuple[list[Role], Table] | None:
    with suppress(RefusedError), _opened(file) as (_, content):
        # Headers are in ASCII, and without its NULs so is UTF-16.
        opening = content.read(4096).replace(b"\0", b"").decode("ascii", "ignore").splitlines()
        for number, line in enumerate(opening[:10], 1):
            separator = max(SEPARATORS, key=line.count)
            columns = list(map(column_name, line.split(separator)))
            table = Table(file, separator, columns, number + 1)
            for pattern, implied in _HEADLESS.items():
                if re.fullmatch(pattern, line.strip()):
                    table = Table(file, "::", implied, number)
            if roles := [role for role in Role if set(role.value) <= set(table.columns)]:
                return roles, table
    return None


@contextmanager
def _opened(file: File) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file as it is stored, and its content."""
    try:
        with file.open("rb") as raw:
            yield raw, unpacked(raw)
    except _DAMAGE as error:
        raise RefusedError(cannot_read(file.name, error)) from None


def _size(file: File) -> int:
    return file.stat().st_size if isinstance(file, Path) else file.root.getinfo(file.at).file_size
