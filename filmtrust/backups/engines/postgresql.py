import json
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import psycopg
from django.db import OperationalError, connection, transaction

from filmtrust.backups import schema
from filmtrust.backups.archive import Rows
from filmtrust.backups.engines.base import Engine, fetch, query, quoted, run
from filmtrust.backups.schema import Form, Table
from filmtrust.core.errors import RefusedError

LONGEST_WAIT = 120
"""In seconds, for the site's own transactions to end."""

_EXPRESSIONS = {
    Form.FLAG: "{}::int",
    Form.TIME: "replace(to_char({} AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')",
    Form.DATE: "to_char({}, 'YYYY-MM-DD')",
    Form.UUID: "replace({}::text, '-', '')",
    Form.JSON: "{}::text",
}
_CONSTRAINTS = """
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE conrelid = ANY(%s::regclass[]) AND contype IN ('f', 'u') ORDER BY contype, conname"""
_INDEXES = """
    SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid) FROM pg_index
    WHERE indrelid = ANY(%s::regclass[]) AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)"""
_SEQUENCES = """
    SELECT relname, attname, sequence, coalesce(pg_sequence_last_value(sequence::regclass), 0)
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid,
        pg_get_serial_sequence(attrelid::regclass::text, attname) AS sequence
    WHERE attidentity <> '' AND NOT attisdropped AND relname = ANY(%s) AND pg_table_is_visible(attrelid)"""
_UNFIT_IN_JSON = re.compile(r"(\\ud[89ab]..\\ud[c-f]..)|(\\u0000|\\ud[89a-f]..)|\\.", re.IGNORECASE)
"""A pair of surrogates, which is fine; NUL or half a pair; any other escape."""


class PostgreSQL(Engine):
    @contextmanager
    def one_moment(self) -> Iterator[None]:
        tables = _own_tables()
        with transaction.atomic():
            run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            # Before the first query fixes the moment, as a table that a restore empties is empty at every moment.
            _lock(tables, "ACCESS SHARE")
            yield

    @contextmanager
    def alone(self) -> Iterator[None]:
        tables = _own_tables()
        with transaction.atomic():
            _lock(tables, "ACCESS EXCLUSIVE")
            yield

    def select(self, table: Table) -> Iterator[Rows]:
        expressions = (_EXPRESSIONS.get(form, "{}").format(quoted(column)) for column, form in table.columns.items())
        with connection.connection.cursor("backup", binary=True) as cursor:
            for rows in fetch(cursor.execute(query(table, expressions)), table):
                yield _changed(rows, table, Form.JSON, _as_django_writes)

    def insert(self, table: Table, batches: Iterable[Rows]) -> None:
        statement = f"COPY {quoted(table.name)} ({quoted(*table.columns)}) FROM STDIN"
        try:
            with connection.connection.cursor() as cursor, cursor.copy(statement) as copy:
                for rows in batches:
                    rows = _changed(rows, table, Form.TEXT, self._fit_text)
                    for row in _changed(rows, table, Form.JSON, self._fit_json):
                        copy.write_row(row)
        except psycopg.DataError as error:  # SQLite has no limits on length
            place = re.search(r"line (\d+), column (\w+)", error.diag.context or "")
            where = f"{place[2]} in row {place[1]}" if place else "a row"
            reason = str(error).partition("\n")[0]
            raise RefusedError(f"PostgreSQL cannot hold {where} of {table.name}: {reason}.") from error

    @contextmanager
    def refilling(self, tables: list[str]) -> Iterator[None]:
        connection.check_constraints()
        extras = run(_CONSTRAINTS, tables) + run(_INDEXES, tables)
        run(";".join(drop for drop, _ in extras))
        run(f"TRUNCATE {quoted(*tables)}")
        yield
        run(f"ANALYZE {quoted(*tables)}")
        run(";".join(create for _, create in reversed(extras)))

    def drop(self, tables: list[str]) -> None:
        run(f"DROP TABLE IF EXISTS {quoted(*tables)}")

    def last_ids(self) -> dict[str, int]:
        return {table: last for table, *_, last in run(_SEQUENCES, _own_tables())}

    def skip_ids(self, last_ids: Mapping[str, int]) -> None:
        for table, column, sequence, last in run(_SEQUENCES, _own_tables()):
            [(held,)] = run(f"SELECT coalesce(max({quoted(column)}), 0) FROM {quoted(table)}")
            if (highest := max(held, last_ids.get(table, 0))) > last:
                run("SELECT setval(%s, %s)", sequence, highest)

    def _fit_text(self, text: str) -> str:
        return self._counting(text, text.replace("\0", "\ufffd"))

    def _fit_json(self, text: str) -> str:
        return self._counting(text, _UNFIT_IN_JSON.sub(lambda found: "\ufffd" if found[2] else found[0], text))

    def _counting(self, text: str, fitted: str) -> str:
        self.mended += fitted != text
        return fitted


def _own_tables() -> list[str]:
    return schema.names(schema.present_tables())


def _lock(tables: list[str], mode: str) -> None:
    """It lets go of them all and starts with the busy one, rather than deadlock with a member's request."""
    run("SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
    deadline = time.monotonic() + LONGEST_WAIT
    while True:
        try:
            with transaction.atomic():
                for table in tables:
                    run(f"SET LOCAL lock_timeout = {5000 if table == tables[0] else 100}")
                    run(f"LOCK TABLE {quoted(table)} IN {mode} MODE")
                run("SET LOCAL lock_timeout = 0")
            return
        except OperationalError as error:
            if not isinstance(error.__cause__, psycopg.errors.LockNotAvailable | psycopg.errors.DeadlockDetected):
                raise
            if time.monotonic() > deadline:
                raise RefusedError(f"{table} has been in use for {LONGEST_WAIT} seconds. Try again later.") from error
            tables = [table, *(other for other in tables if other != table)]


def _changed(rows: Rows, table: Table, form: Form, change: Callable[[str], str]) -> Rows:
    """With `change` applied to each value of that form."""
    places = [place for place, its in enumerate(table.columns.values()) if its is form]
    changed: list[Any] = list(rows)
    for place in places:
        for number, row in enumerate(changed):
            if isinstance(value := row[place], str) and (new := change(value)) != value:
                changed[number] = (*row[:place], new, *row[place + 1 :])
    return changed


def _as_django_writes(text: str) -> str:
    """SQLite compares JSON as text, so a search for a tag depends on how it is escaped."""
    return text if text.isascii() else json.dumps(json.loads(text))
