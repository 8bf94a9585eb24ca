"""Reads and writes of many rows, without the cost of a model instance for each."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection, models, transaction

T = TypeVar("T")

MOST_PARAMETERS = 10_000
"""In one statement. SQLite allows 32,766."""
_INDEXES = {
    "sqlite": """
        SELECT 'DROP INDEX "' || name || '"', sql FROM sqlite_master
        WHERE tbl_name = %(table)s AND type = 'index' AND sql NOT LIKE 'CREATE UNIQUE%%'""",
    "postgresql": """
        SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid) FROM pg_index
        WHERE indrelid = %(table)s::regclass AND NOT indisunique
        UNION ALL
        SELECT concat('ALTER TABLE ', conrelid::regclass, ' DROP CONSTRAINT ', quote_ident(conname)),
            concat('ALTER TABLE ', conrelid::regclass, ' ADD CONSTRAINT ', quote_ident(conname), ' ',
                pg_get_constraintdef(oid))
        FROM pg_constraint WHERE conrelid = %(table)s::regclass AND contype = 'f'""",
}
"""The statements that drop and remake each of a table's plain indexes and, on PostgreSQL, foreign keys."""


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
    return _insert(model, columns, rows, common, f"ON CONFLICT {on_conflict}" + " RETURNING id" * numbered)


def copy_rows(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], *, common: Mapping[str, Any]
) -> None:
    """Like `insert_rows` by the database's fastest way, where a conflict is an error. `rows` must make no query."""
    if connection.vendor != "postgresql":
        _insert(model, columns, rows, common, "")
        return
    shared = [stored(value) for value in common.values()]
    statement = f"COPY {model._meta.db_table} ({_quoted(*columns, *common)}) FROM STDIN"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row((*row, *shared))


def _insert(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    common: Mapping[str, Any],
    ending: str,
) -> list[int]:
    start = f"INSERT INTO {model._meta.db_table} AS old ({_quoted(*columns, *common)})"
    shared, ids = [stored(value) for value in common.values()], []
    with connection.cursor() as cursor:
        for batch in batches(rows, MOST_PARAMETERS // (len(columns) + len(shared))):
            source, values = _source(batch, shared)
            cursor.execute(f"{start} {source} {ending}", values)
            ids += sorted(pk for (pk,) in cursor.fetchall()) if cursor.description else []
    return ids


def _source(rows: Sequence[Sequence[Any]], shared: Sequence[Any]) -> tuple[str, list[Any]]:
    """SQLite is given the shared values once. PostgreSQL would not know the types of a subquery's columns."""
    if connection.vendor == "sqlite":
        selection = f"SELECT *{', %s' * len(shared)} FROM ({_marks(len(rows), len(rows[0]))}) WHERE true"
        return selection, [*shared, *chain.from_iterable(rows)]
    return _marks(len(rows), len(rows[0]) + len(shared)), [value for row in rows for value in (*row, *shared)]


def _marks(rows: int, columns: int) -> str:
    return "VALUES " + ", ".join([f"({', '.join(['%s'] * columns)})"] * rows)


def _quoted(*names: str) -> str:
    return ", ".join(map(connection.ops.quote_name, names))


@contextmanager
def indexed_afterwards(*tables: type[models.Model]) -> Iterator[None]:
    """A transaction for filling tables: indexing and checking all rows at the end is far quicker than one by one.

    On PostgreSQL, nobody else can read these tables, or those that they refer to, until the transaction ends.
    """
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            connection.check_constraints()  # it alters no table while checks are pending
        statements = []
        for model in tables:
            cursor.execute(_INDEXES[connection.vendor], {"table": model._meta.db_table})
            statements += cursor.fetchall()
        for drop, _ in statements:
            cursor.execute(drop)
        yield
        for _, remake in statements:
            cursor.execute(remake)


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
    """A time, a date or a JSON list or object, as `insert_rows` takes it in a row. Other values need no change."""
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    if isinstance(value, date):
        return value.isoformat()
    return json.dumps(value) if isinstance(value, list | dict) else value


def overwriting(target: str, columns: Iterable[str]) -> str:
    """An `on_conflict` that gives the row in the way these columns of the new one."""
    return f"({target}) DO UPDATE SET {', '.join(f'{column} = excluded.{column}' for column in columns)}"
