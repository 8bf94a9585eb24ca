"""Reads and writes of many rows, without the cost of a model instance for each."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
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


def update_rows(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row is an id, then the values of the columns."""
    settings = ", ".join(f"{connection.ops.quote_name(column)} = %s" for column in columns)
    with connection.cursor() as cursor:
        statement = f"UPDATE {model._meta.db_table} SET {settings} WHERE id = %s"
        cursor.executemany(statement, [[*values, pk] for pk, *values in rows])


def make_way() -> None:
    """Call it between the transactions of a long job. SQLite has one writer, and those who wait do not queue."""
    if connection.vendor == "sqlite":
        time.sleep(0.05)


def stored(value: Any) -> Any:
    """A time, a date or a JSON list, as `insert_rows` takes it in a row. Other values need no change."""
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    if isinstance(value, date):
        return value.isoformat()
    return json.dumps(value) if isinstance(value, list) else value


def overwriting(target: str, columns: Iterable[str]) -> str:
    """An `on_conflict` that gives the row in the way these columns of the new one."""
    return f"({target}) DO UPDATE SET {', '.join(f'{column} = excluded.{column}' for column in columns)}"
