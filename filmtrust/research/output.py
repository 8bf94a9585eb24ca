import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from recommender.arrays import Floats


def numbers(values: Floats) -> list[str]:
    """To six decimal places at most, and empty for NaN."""
    return ["" if value != value else repr(value) for value in values.round(6).tolist()]


def as_csv(header: Sequence[str], *columns: Iterable[Any]) -> str:
    """Ids are written exactly as they were read, so that scripts can join on them."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(zip(*columns, strict=True))
    return text.getvalue()
