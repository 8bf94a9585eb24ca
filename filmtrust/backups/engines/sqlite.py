from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from django.db import DatabaseError, connection, transaction

from filmtrust.backups.archive import DamagedError, Rows
from filmtrust.backups.engines.base import Engine, fetch, query, quoted, run
from filmtrust.backups.schema import Table, search_indexes


class SQLite(Engine):
    @contextmanager
    def one_moment(self) -> Iterator[None]:
        run("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            connection.connection.rollback()

    @contextmanager
    def alone(self) -> Iterator[None]:
        with connection.constraint_checks_disabled(), transaction.atomic():
            yield
        with suppress(DatabaseError):
            run("PRAGMA wal_checkpoint(TRUNCATE)")  # the log has grown as large as the database

    def select(self, table: Table) -> Iterator[Rows]:
        plain = (f"+{quoted(column)}" for column in table.columns)  # an expression escapes Django's converters
        with closing(connection.connection.execute(query(table, plain))) as cursor:
            yield from fetch(cursor, table)

    def insert(self, table: Table, batches: Iterable[Rows]) -> None:
        marks = ", ".join("?" * len(table.columns))
        statement = f"INSERT INTO {quoted(table.name)} ({quoted(*table.columns)}) VALUES ({marks})"
        for rows in batches:
            connection.connection.executemany(statement, rows)

    @contextmanager
    def refilling(self, tables: list[str]) -> Iterator[None]:
        extras = run("SELECT type, name, sql FROM sqlite_master WHERE type IN ('index', 'trigger') AND sql NOT NULL")
        for kind, name, _ in extras:
            run(f"DROP {kind} {quoted(name)}")
        for table in tables:
            run(f"DELETE FROM {quoted(table)}")
        yield
        for *_, definition in extras:
            run(definition)
        for index in search_indexes():
            run(f"INSERT INTO {quoted(index)} ({quoted(index)}) VALUES ('rebuild')")
        for table, parent in run('SELECT "table", parent FROM pragma_foreign_key_check LIMIT 1'):
            raise DamagedError(f"{table} refers to a row that {parent} does not have")

    def drop(self, tables: list[str]) -> None:
        for table in (*search_indexes(), *tables):
            run(f"DROP TABLE IF EXISTS {quoted(table)}")

    def last_ids(self) -> dict[str, int]:
        is_kept = run("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'")
        return dict(run("SELECT name, seq FROM sqlite_sequence")) if is_kept else {}

    def skip_ids(self, last_ids: Mapping[str, int]) -> None:
        present = self.last_ids()
        for table in connection.introspection.table_names():
            if last_ids.get(table, 0) > present.get(table, 0):
                run("DELETE FROM sqlite_sequence WHERE name = %s", table)
                run("INSERT INTO sqlite_sequence VALUES (%s, %s)", table, last_ids[table])
