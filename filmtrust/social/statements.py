"""Queries that the ORM writes once, as it would take longer to write them than the database takes to run them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from filmtrust.accounts.models import Member

_STAND_IN = 2**53


def joined(form: str, between: str, queries: Iterable[QuerySet[Any, Any]]) -> tuple[str, list[Any]]:
    """The SQL of each query, set in the form's braces, and all their parameters."""
    written = [query.query.sql_with_params() for query in queries]
    return between.join(form.format(sql) for sql, _ in written), [value for _, values in written for value in values]


def rows_of(sql: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())


class Counts:
    """Counts several queries in one statement. They may depend on nothing but a member's id."""

    def __init__(self, queries: Callable[[Member], Iterable[QuerySet[Any, Any]]]) -> None:
        self._queries = queries

    @cached_property
    def _written(self) -> tuple[str, list[Any]]:
        return joined("(SELECT COUNT(*) FROM ({}) AS counted)", ", ", self._queries(Member(pk=_STAND_IN)))

    def of(self, member: Member) -> tuple[int, ...]:
        sql, parameters = self._written
        return rows_of(f"SELECT {sql}", [member.pk if value == _STAND_IN else value for value in parameters])[0]
