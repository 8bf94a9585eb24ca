from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet

T = TypeVar("T")
LAST_PAGE = 100_000


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    number: int
    has_next: bool


def page_of(items: "Sequence[T] | QuerySet[Any, T]", number: int, size: int) -> Page[T]:
    """A page, numbered from 1. It reads one row too many, in place of counting them all."""
    return paged(list(items[rows_for(number, size)]), number, size)


def rows_for(number: int, size: int) -> slice:
    return slice((number - 1) * size, number * size + 1)


def paged(found: list[T], number: int, size: int) -> Page[T]:
    """From the rows that `rows_for` names."""
    return Page(found[:size], number, len(found) > size)
