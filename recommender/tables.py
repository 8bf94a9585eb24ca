"""Takes ratings and trust in the forms that Python programs hold them in."""

from typing import Any, cast

import numpy as np
from scipy.sparse import issparse

from recommender.columns import Layout
from recommender.data import Rows
from recommender.errors import InputError


def as_rows(table: Any, layout: Layout) -> Rows:
    """`Rows` from a data frame, an array or list with a row per record, or a sparse matrix."""
    if isinstance(table, Rows):
        return table
    if issparse(table):
        entries = cast(Any, table).tocoo()
        return Rows(entries.row.tolist(), entries.col.tolist(), entries.data)
    columns = _frame_columns(table, layout) if hasattr(table, "columns") else _array_columns(table, layout)
    if len(columns) == 2 and layout.implied_value is not None:
        columns.append([layout.implied_value] * len(columns[0]))
    if len(columns) < 3:
        raise InputError(f"Expected the columns `{layout.expected}`, found {len(columns)}.")
    sources, targets, values = columns[:3]
    if any(str(one) in {"nan", "<NA>", "None"} and not isinstance(one, str) for one in {*sources, *targets}):
        raise InputError(f"An id is missing in the rows of `{layout.expected}`.")
    try:
        return Rows(sources, targets, np.asarray(values, np.float64))
    except (TypeError, ValueError):
        raise InputError(f"Every {layout.expected.split()[2]} must be a number.") from None


def _frame_columns(frame: Any, layout: Layout) -> list[list[Any]]:
    """By name where the id columns have usual names, else by position."""
    names = list(frame.columns)
    found = layout.find(map(str, names))
    chosen = range(3) if None in found[:2] else layout.complete(found, len(names), map(str, names))
    return [frame[names[n]].to_list() for n in chosen if n < len(names)]


def _array_columns(rows: Any, layout: Layout) -> list[list[Any]]:
    try:
        columns = zip(*(rows.tolist() if isinstance(rows, np.ndarray) else rows), strict=True)
        return [list(column) for column in columns] or [[], [], []]
    except (TypeError, ValueError):
        raise InputError(f"Expected rows of `{layout.expected}`, all of one length.") from None
