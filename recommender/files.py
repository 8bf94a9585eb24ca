"""Reads research files: rows of `user item rating`, `truster trusted value` or `user item`."""

import csv
import io
import math
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from recommender.arrays import Ints
from recommender.columns import PAIRS, RATINGS, TRUST, Layout
from recommender.data import Rows
from recommender.errors import InputError
from recommender.text import DAMAGE, SEPARATORS, cannot_read, decode, unpacked

MAX_BYTES = 2**30
LARGEST_VALUE = 10**9
"""Models square and sum values, some in single precision."""
SAMPLE_LINES = 100
PLAIN_NUMBERS = re.compile(r"[-0-9. \t\n,;|]*")
NEEDLESS_ZERO = re.compile(r"0(?:(?<![0-9.]0)[0-9]|(?<=-0)(?!\.))")
"""As in 007 or -0, which an id would lose on its way through an integer."""

Line = tuple[int, list[str]]


def read_ratings(path: str | Path) -> Rows:
    rows = _read(path, RATINGS)
    if not rows.sources:
        raise InputError(f"{path} holds no ratings.")
    return rows


def read_trust(path: str | Path) -> Rows:
    return _read(path, TRUST)


def read_pairs(path: str | Path) -> tuple[list[str], list[str]]:
    """Pairs of a member and a film, or of two members."""
    rows = _read(path, PAIRS)
    return list(map(str, rows.sources)), list(map(str, rows.targets))


def _read(path: str | Path, layout: Layout) -> Rows:
    text = _text(path)
    try:
        separator = _separator(text, layout)
        lines = _lines(text, separator)
        head = list(islice(lines, SAMPLE_LINES))
        start, columns = _header(head, layout)
        numeric = head[start:] and _numeric_rows(text, head[start][0], separator, columns, layout)
        return numeric or _rows(chain(head[start:], lines), columns, layout)
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}, {error}") from None


def _text(path: str | Path) -> str:
    try:
        with Path(path).open("rb") as file:
            data = unpacked(file).read(MAX_BYTES + 1)
    except DAMAGE as error:
        raise InputError(cannot_read(path, error)) from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES >> 20} MiB, unpacked.")
    text = decode(data)
    if text is None or "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as CSV.")
    return text


def _lines(text: str, separator: str) -> Iterator[Line]:
    """The number and the fields of each line that is not empty or a comment."""
    lines: Iterable[str] = io.StringIO(text, newline=None)
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    elif separator == "::":
        lines, separator = (line.replace("::", "\t") for line in lines), "\t"
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for fields in reader:
        if any(fields) and not fields[0].startswith("# ") and fields[0] != "#":
            yield reader.line_num, fields


def _separator(text: str, layout: Layout) -> str:
    """The first separator that splits most of the opening lines. A space comes last, as ids can hold one."""
    needed = 2 if layout.implied_value is not None else 3
    split = {
        separator: sum(len(fields) >= needed for _, fields in islice(_lines(text[:20_000], separator), SAMPLE_LINES))
        for separator in (*SEPARATORS, " ")
    }
    return next(separator for separator, count in split.items() if count >= 0.6 * max(split.values()))


def _header(head: list[Line], layout: Layout) -> tuple[int, list[int]]:
    """How many lines come before the data, and which columns to read."""
    for at, (line, fields) in enumerate(head[:10]):
        if _looks_like_data(fields, head[at + 1 :]):
            continue
        found = layout.find(fields)
        if None not in found[:2]:
            return at + 1, layout.complete(found, len(fields), fields)
        if found[2:] == [1] and 0 in found[:2]:
            raise InputError(f"line {line}: a column of `{layout.expected}` is missing from the header.")
    width = len(layout.names)
    if layout.implied_value is not None and all(len(fields) < 3 for _, fields in head):
        width = 2
    # A title, or a header in other words, has no number in its last column and shares no id with the rows below.
    start = 0
    while start < len(head) - 1 and _is_heading(head[start][1], head[start + 1 :], width):
        start += 1
    return start, list(range(width))


def _looks_like_data(fields: list[str], below: list[Line]) -> bool:
    """Whether a line holds a number, or an id that the lines below have in the same column."""
    return any(_number(field) is not None for field in fields) or any(
        field and field == other for _, line in below for field, other in zip(fields[:2], line, strict=False)
    )


def _is_heading(fields: list[str], below: list[Line], width: int) -> bool:
    if _looks_like_data(fields, below):
        return False
    if width == 3:
        return any(len(other) > 2 and _number(other[2]) is not None for _, other in below)
    return all(_number(other[0]) is not None for _, other in below)


def _number(field: str) -> float | None:
    try:
        value = float(field.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _numeric_rows(text: str, first_line: int, separator: str, columns: list[int], layout: Layout) -> Rows | None:
    """The quick way through the usual large file, which is all plain numbers. None for any other, or a faulty one."""
    lines = io.StringIO(text, newline=None)
    body = "".join(islice(lines, first_line - 1, first_line)) + lines.read()
    if separator == "::":
        body, separator = body.replace("::", "\t"), "\t"
    if not PLAIN_NUMBERS.fullmatch(body) or NEEDLESS_ZERO.search(body):
        return None
    kinds = np.dtype([("source", np.int64), ("target", np.int64), ("value", np.float64)][: len(columns)])
    delimiter = None if separator == " " else separator
    try:
        table = np.loadtxt(body.split("\n"), kinds, delimiter=delimiter, usecols=columns, ndmin=1)
    except ValueError:
        return None
    values = table["value"].copy() if len(columns) == 3 else np.full(len(table), layout.implied_value, np.float64)
    if not (np.abs(values) <= LARGEST_VALUE).all():
        return None
    return Rows(_as_text(table["source"]), _as_text(table["target"]), values)


def _as_text(ids: Ints) -> list[str]:
    distinct, at = np.unique(ids, return_inverse=True)
    return np.array(list(map(str, distinct.tolist())), object)[at].tolist()


def _rows(lines: Iterable[Line], columns: list[int], layout: Layout) -> Rows:
    sources, targets, values = [], [], []
    numbers: dict[str, float | None] = {}
    first, second, *third = columns
    width = max(columns) + 1
    for line, fields in lines:
        if len(fields) < width or not (source := fields[first].strip()) or not (target := fields[second].strip()):
            if "".join(fields).strip():
                raise InputError(f"line {line}: expected `{layout.expected}`, found {' '.join(fields)[:60]!r}.")
            continue
        value = layout.implied_value
        if third:
            field = fields[third[0]]
            value = numbers[field] if field in numbers else numbers.setdefault(field, _number(field))
            if value is None or abs(value) > LARGEST_VALUE:
                fault = "is not a number" if value is None else f"is beyond the limit of ±{LARGEST_VALUE:,}"
                raise InputError(f"line {line}: the {layout.expected.split()[2]} {field[:60]!r} {fault}.")
        sources.append(sys.intern(source))
        targets.append(sys.intern(target))
        values.append(value)
    return Rows(sources, targets, np.array(values, np.float64))
