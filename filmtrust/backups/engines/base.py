from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any

from django.db import connection

from filmtrust.backups.archive import MOST_ROWS, Rows
from filmtrust.backups.schema import Form, Table


class Engine(ABC):
    mended = 0
    """How many of the values that it inserted had characters that it cannot hold."""

    @abstractmethod
    def one_moment(self) -> AbstractContextManager[None]:
        """A transaction that sees no later change, and holds up no writer."""

    @abstractmethod
    def alone(self) -> AbstractContextManager[None]:
        """A transaction that keeps other writers out, and may change the schema."""

    @abstractmethod
    def select(self, table: Table) -> Iterator[Rows]:
        """Its rows in batches, in order of key, with each value in its `Form`."""

    @abstractmethod
    def insert(self, table: Table, batches: Iterable[Rows]) -> None: ...

    @abstractmethod
    def refilling(self, tables: list[str]) -> AbstractContextManager[None]:
        """Empties them, and puts off indexes and the checking of references until the end."""

    @abstractmethod
    def drop(self, tables: list[str]) -> None: ...

    @abstractmethod
    def last_ids(self) -> dict[str, int]:
        """The highest id that each table has ever given out."""

    @abstractmethod
    def skip_ids(self, last_ids: Mapping[str, int]) -> None:
        """Has each table give out only ids above these, and above those that it has given out or holds."""


def run(statement: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)
        return cursor.fetchall() if cursor.description else []


def quoted(*names: str) -> str:
    return ", ".join(map(connection.ops.quote_name, names))


def query(table: Table, expressions: Iterable[str]) -> str:
    return f"SELECT {', '.join(expressions)} FROM {quoted(table.name)} AS t ORDER BY t.{quoted(table.key)}"


def fetch(cursor: Any, table: Table) -> Iterator[Rows]:
    size = 1 if Form.BYTES in table.columns.values() else MOST_ROWS  # one may be a whole upload
    while rows := cursor.fetchmany(size):
        yield rows
