"""Like `get_object_or_404`, for prepared queries."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.http import Http404

from filmtrust.core.prepared import fetch_first

T = TypeVar("T")


def or_404(found: T | None) -> T:
    if found is None:
        raise Http404
    return found


def fetch_or_404(write: Callable[[], "QuerySet[Any, T]"]) -> T:
    return or_404(fetch_first(write))
