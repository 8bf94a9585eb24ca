"""Holds every prepared query in the suite to what the ORM would have written for it."""

from types import CellType, FunctionType

import pytest
from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from filmtrust.core import prepared
from filmtrust.core.bulk import stored


def written_afresh(write):
    def real(value):
        kind, parameter = prepared._parameter(value)
        return RawSQL(prepared.IDS[connection.vendor], [parameter]) if kind is list else value

    cells = tuple(CellType(real(cell.cell_contents)) for cell in write.__closure__ or ())
    query = FunctionType(write.__code__, write.__globals__, closure=cells)()
    return query.query.sql_with_params() if isinstance(query, QuerySet) else query


def plain(parameters):
    """PostgreSQL's wrappers of JSON are never equal."""
    return [stored(getattr(parameter, "obj", parameter)) for parameter in parameters]


@pytest.fixture(autouse=True)
def prepared_queries_are_checked(monkeypatch):
    def checked(write, prepare=prepared.prepared):
        if statement := prepare(write):
            sql, parameters = written_afresh(write)
            assert (statement.sql, plain(statement.parameters)) == (sql, plain(parameters))
        return statement

    monkeypatch.setattr(prepared, "prepared", checked)
