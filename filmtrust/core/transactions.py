"""Writes that overlap. SQLite has one writer at a time, but on PostgreSQL they race, and can deadlock."""

from collections.abc import Callable
from copy import copy
from datetime import datetime, timedelta
from functools import wraps
from typing import ParamSpec, TypeVar

from django.db import OperationalError, connection, models, transaction
from django.utils import timezone

P = ParamSpec("P")
T = TypeVar("T")

DEADLOCK = "40P01"
MOST_RERUNS = 3
SAME_MOMENT = timedelta(seconds=5)


def atomic(service: Callable[P, T]) -> Callable[P, T]:
    """Runs a service in a transaction, and again if PostgreSQL rolls that back to break a deadlock."""
    once = transaction.atomic(service)

    @wraps(service)
    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        for _ in range(0 if connection.in_atomic_block else MOST_RERUNS):
            records = [(one, copy(one)) for one in (*args, *kwargs.values()) if isinstance(one, models.Model)]
            try:
                return once(*args, **kwargs)
            except OperationalError as error:
                if getattr(error.__cause__, "sqlstate", None) != DEADLOCK:
                    raise
            for record, before in records:  # what the service did to its arguments is rolled back too
                record.__dict__ = before.__dict__
        return once(*args, **kwargs)

    return run


def take_turn(*name: object) -> None:
    """Waits for any other transaction that has taken the turn of this name, where there is no row to lock."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [repr(name)])


def a_moment_ago() -> datetime:
    """A member who asks for the very thing that they have made since then has sent one request twice."""
    return timezone.now() - SAME_MOMENT
