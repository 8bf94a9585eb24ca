"""Queries that the ORM writes once, as it takes several times longer to write one than the database takes to run it.

    fetch(lambda: Rating.objects.filter(member=member, film__in=ids).values_list("film", "stars"))

The first time, the function is called with stand-ins for the variables that it closes over. After that its SQL is
reused with their values. So it must read nothing else that can change, such as the clock or a setting in the database,
and may only hand its variables on: compute with them beforehand. The test suite checks every call against the ORM.

| A variable that is | Becomes |
|---|---|
| A saved record | Its id. No other field may be read |
| A whole number, text, a date or a time | A parameter. 0 and "" stay as they are, so they can be tested for |
| A list, set or array of ids | A parameter for `__in`, of any length |
| None, a flag, float, choice, slice, tuple, class or frozen dataclass | Part of the SQL, written for each value |
| A visitor | A reason to use the ORM as usual, since what they may see is a setting |
"""

import json
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import is_dataclass
from datetime import UTC, date, datetime, timedelta
from enum import Enum
from functools import lru_cache
from types import CellType, CodeType, FunctionType
from typing import Any, NamedTuple, NoReturn, TypeAlias, TypeVar

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL

from filmtrust.core.bulk import stored

T = TypeVar("T")
Constant: TypeAlias = int | str | float | Enum | tuple | type | None  # type: ignore[type-arg]
Sql: TypeAlias = tuple[str, Sequence[Any]]

FIRST_NUMBER, SPACING = 30_011, 101
"""Stand-ins for numbers fit the smallest kind of column."""
TOO_LARGE = 2**63
LONG_AGO = datetime(1001, 1, 1, tzinfo=UTC)
IDS = {"sqlite": "SELECT value FROM json_each(%s)", "postgresql": "SELECT unnest(%s::bigint[])"}


class Slot(NamedTuple):
    kind: type
    number: int


class Statement(NamedTuple):
    sql: str
    parameters: list[Any]
    """With a `Slot` for each that varies."""
    queryset: QuerySet[Any, Any] | None
    compiler: Any


def fetch(write: Callable[[], "QuerySet[Any, T]"]) -> list[T]:
    """What `list(write())` gives."""
    if (statement := prepared(write)) is None or statement.queryset is None:
        return list(write())
    # These copies go through Django's own steps from rows to records, with only the writing of the SQL left out.
    queryset, compiler = _twin(statement.queryset), _twin(statement.compiler)
    queryset._query = query = _twin(queryset.query)
    compiler.connection, compiler.as_sql = connections[DEFAULT_DB_ALIAS], lambda: statement[:2]
    query.get_compiler = lambda *_, **__: compiler
    return list(queryset)


def fetch_first(write: Callable[[], "QuerySet[Any, T]"]) -> T | None:
    """The query should give one row at most, or end in `[:1]`."""
    return next(iter(fetch(write)), None)


def fetch_sql(write: Callable[[], Sql]) -> list[tuple[Any, ...]]:
    """The plain rows of a statement that the function puts together, as with `joined`."""
    statement = prepared(write)
    with connection.cursor() as cursor:
        cursor.execute(*(statement[:2] if statement else write()))
        return list(cursor.fetchall())


def joined(form: str, between: str, queries: Iterable[QuerySet[Any, Any]]) -> Sql:
    """The SQL of each query, set in the form's braces, and all their parameters."""
    written = [query.query.get_compiler(DEFAULT_DB_ALIAS, elide_empty=False).as_sql() for query in queries]
    return between.join(form.format(sql) for sql, _ in written), [value for _, values in written for value in values]


def counted(*queries: QuerySet[Any, Any]) -> Sql:
    """For `fetch_sql`: one row, with the number of each query's rows."""
    counts, parameters = joined("(SELECT COUNT(*) FROM ({}) AS counted)", ", ", queries)
    return f"SELECT {counts}", parameters


def prepared(write: Callable[[], Any]) -> Statement | None:
    """The function's statement with today's values, or None if it has to be written afresh."""
    numbers: dict[Any, int] = {}  # equal values share a stand-in, so that comparing them gives the same answer
    shapes: list[Hashable] = []
    for cell in write.__closure__ or ():
        kind, value = _parameter(cell.cell_contents)
        if kind is AnonymousUser:
            return None
        shapes.append(Slot(kind, numbers.setdefault(value, len(numbers))) if kind else value)
    statement = _written(write.__module__, write.__code__, tuple(shapes))
    if statement is None:
        return None
    values = list(numbers)
    parameters = [stored(values[each.number]) if type(each) is Slot else each for each in statement.parameters]
    return statement._replace(parameters=parameters)


def _parameter(value: Any) -> tuple[Any, Any]:
    """Its kind and what the database is given, or None and the value if it is part of the SQL."""
    if isinstance(value, Model):
        return value.__class__, value.pk
    if isinstance(value, AnonymousUser):
        return AnonymousUser, None
    if isinstance(value, list | set | np.ndarray):
        ids = json.dumps([pk for pk in map(int, value) if abs(pk) < TOO_LARGE])
        return list, ids if connection.vendor == "sqlite" else f"{{{ids[1:-1]}}}"
    if isinstance(value, int) and abs(value) >= TOO_LARGE:
        return None, value
    if isinstance(value, int | str | date) and value and not isinstance(value, bool | Enum):
        return next(kind for kind in (int, str, datetime, date) if isinstance(value, kind)), value
    if isinstance(value, slice):
        return None, range(value.start or 0, value.stop)
    if not (isinstance(value, Constant) or is_dataclass(value)):
        raise TypeError(f"A prepared query cannot close over a {type(value).__name__}.")
    return None, value


def _stand_in(slot: Slot) -> tuple[Any, Any]:
    """What the function is given, and what that comes to among the parameters."""
    number, text = FIRST_NUMBER + SPACING * slot.number, f"␀%Stand-in {slot.number}"
    if issubclass(slot.kind, Model):
        return slot.kind.from_db(DEFAULT_DB_ALIAS, [slot.kind._meta.pk.attname], [number]), number
    if slot.kind is list:
        return RawSQL(IDS[connection.vendor], [text]), text
    moment = LONG_AGO + timedelta(SPACING * slot.number)
    value = {int: number, str: text, datetime: moment, date: moment.date()}[slot.kind]
    return value, stored(value)


@lru_cache(maxsize=1000)
def _written(module: str, code: CodeType, shapes: tuple[Any, ...]) -> Statement | None:
    given, slots = [], {}
    for shape in shapes:
        value = slice(shape.start, shape.stop) if type(shape) is range else shape
        if type(shape) is Slot:
            value, parameter = _stand_in(shape)
            slots[parameter] = shape
        given.append(CellType(value))
    with connection.execute_wrapper(_refuse):
        query = FunctionType(code, vars(sys.modules[module]), closure=tuple(given))()
    queryset = query if isinstance(query, QuerySet) else None
    if queryset is not None:  # or a related manager would attach its stand-in to a real row with that id
        queryset._known_related_objects = {}  # type: ignore[attr-defined]
    compiler = None if queryset is None else queryset.query.get_compiler(DEFAULT_DB_ALIAS)
    try:
        sql, parameters = compiler.as_sql() if compiler else query
    except EmptyResultSet:
        return None
    parameters = [slots.get(stored(each), each) if isinstance(each, Hashable) else each for each in parameters]
    for each in parameters:
        if (isinstance(each, str) and "␀" in each) or (isinstance(each, int) and 30_000 <= each < 2**15):
            raise TypeError(f"The prepared query at {code.co_qualname} computes with a variable.")
    return Statement(sql, parameters, queryset, compiler)


def _refuse(*_: Any) -> NoReturn:
    raise TypeError("A prepared query cannot read the database, or any field of a record but its id.")


def _twin(thing: Any) -> Any:
    """A shallow copy. `copy` would run a queryset."""
    twin = object.__new__(type(thing))
    vars(twin).update(vars(thing))
    return twin
