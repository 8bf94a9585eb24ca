from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db import connection, models


def insert_rows(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    common: Mapping[str, Any],
    on_conflict: str = "DO NOTHING",
) -> None:
    """Inserts plain rows, each with the `common` values too.

    Unlike `bulk_create`, it builds no model instances, and `on_conflict` can read the row in the way, as `old`.
    """
    shared = [
        connection.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value
        for value in common.values()
    ]
    names = [connection.ops.quote_name(name) for name in (*columns, *common)]
    statement = (
        f"INSERT INTO {model._meta.db_table} AS old ({', '.join(names)}) "
        f"VALUES ({', '.join(['%s'] * len(names))}) ON CONFLICT {on_conflict}"
    )
    with connection.cursor() as cursor:
        cursor.executemany(statement, ([*row, *shared] for row in rows))  # type: ignore[arg-type]
