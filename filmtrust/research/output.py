import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from recommender.arrays import Floats
from recommender.errors import InputError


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


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure to write into one line."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
