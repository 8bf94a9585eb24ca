"""Long columns of whole numbers go to and from the database as one piece of text, which is far quicker than rows."""

from typing import Any

import numpy as np
from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from filmtrust.core.prepared import IDS, Sql, joined
from recommender.arrays import Ints


def id_list(ids: Ints) -> RawSQL:
    """For `__in`, in a query that is not prepared."""
    text = ",".join(map(str, ids.tolist()))
    return RawSQL(IDS[connection.vendor], [f"[{text}]" if connection.vendor == "sqlite" else f"{{{text}}}"])


def packed(number: str) -> str:
    """The SQL of an aggregate that lists a whole number for each row, in no order."""
    return f"group_concat({number})" if connection.vendor == "sqlite" else f"string_agg(({number})::text, ',')"


def unpacked(text: str | None) -> Ints:
    return np.fromstring(text or "", np.int64, sep=",")


def plain(query: QuerySet[Any, Any]) -> Sql:
    """For `fetch_sql`, whose rows skip Django's conversions: a time may lack its zone, and JSON is text."""
    return joined("{}", "", [query])
