"""Reads and writes of many rows, without the cost of a model instance for each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models

T = TypeVar("T")

MOST_PARAMETERS = 10_000
"""In one statement. SQLite allows 32,766."""


def batches(items: Iterable[T], size: int = MOST_PARAMETERS) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def insert_rows(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    common: Mapping[str, Any],
    on_conflict: str = "DO NOTHING",
    numbered: bool = False,
) -> list[int]:
    """Inserts plain rows, each with the `common` values too. If `numbered`, it returns the new rows' ids, in order.

    Unlike with `bulk_create`, `on_conflict` can read the row in the way, as `old`.
    """
    shared = [stored(value) for value in common.values()]
    names = [connection.ops.quote_name(name) for name in (*columns, *common)]
    row_of_marks = f"({', '.join(['%s'] * len(names))})"
    ending = f"ON CONFLICT {on_conflict}" + " RETURNING id" * numbered
    ids = []
    with connection.cursor() as cursor:
        for batch in batches(rows, MOST_PARAMETERS // len(names)):
            cursor.execute(
                f"INSERT INTO {model._meta.db_table} AS old ({', '.join(names)}) "
                f"VALUES {', '.join([row_of_marks] * len(batch))} {ending}",
                [value for row in batch for value in (*row, *shared)],
            )
            ids += sorted(pk for (pk,) in cursor.fetchall()) if numbered else []
    return ids


def stored(value: Any) -> Any:
    """A value as `insert_rows` takes it in a row. Only a time needs this."""
    return connection.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value
