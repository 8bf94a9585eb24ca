"""Cursors. Each is encrypted, as it holds plain ids, and opens only the list and the filters that it came from."""

import hashlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
from django.conf import settings
from django.db.models import Model, Q, QuerySet
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.serializers import CharField, IntegerField
from rest_framework.utils.urls import replace_query_param

from filmtrust.api.fields import Shape
from filmtrust.core.links import full_url
from filmtrust.core.paging import Page
from filmtrust.core.prepared import fetch, prepared

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

T = TypeVar("T")
M = TypeVar("M", bound=Model)


class PageQuery(Shape):
    limit = IntegerField(min_value=1, max_value=200, default=20)
    cursor = CharField(required=False, help_text="It comes in `next`.")


@cache
def paged(item: type[Shape]) -> Any:
    """The shape of a page of items. A subclass may add to it."""
    fields = {"next": CharField(allow_null=True, help_text="The next page's address."), "results": item(many=True)}
    return type(f"{item.__name__.removesuffix('Reply')}Page", (Shape,), fields)


class Pager:
    """Takes one page of a list, and then makes the reply that leads to the next."""

    def __init__(self, request: Request, limit: int, cursor: str | None) -> None:
        self._request, self.limit = request, limit
        self.after: Any = self._open(cursor) if cursor else None
        self.following: Any = None

    @property
    def window(self) -> slice:
        """For `fetch`."""
        return slice(None) if self.after else slice(0, self.limit + 1)

    def fetch(self, write: Callable[[], QuerySet[M]]) -> list[M]:
        """`rows`, for a query that ends in `[window]`. Its first page is prepared."""
        statement = None if self.after else prepared(write)
        if statement and statement.queryset is not None:
            return self._cut(fetch(write), statement.queryset)
        return self.rows(write())

    def rows(self, rows: QuerySet[M]) -> list[M]:
        """Carries on from the last row's place in the order, which must have no ties. Other rows may come and go."""
        rest = rows.filter(_beyond(_keys(rows), self.after)) if self.after else rows
        return self._cut(list(rest[: self.limit + 1]), rows)

    def _cut(self, found: list[M], rows: QuerySet[M]) -> list[M]:
        if len(found) > self.limit:
            self.following = [attrgetter(name.replace("__", "."))(found[-2]) for name, *_ in _keys(rows)]
        return found[: self.limit]

    def among(self, items: Sequence[T], key: Callable[[T], Any] = lambda item: item) -> Sequence[T]:
        """For a list in memory: carries on after the last item or, if that has gone, from where it was."""
        keys, start = list(map(key, items)), 0
        if self.after:
            last, place = self.after
            start = keys.index(last) + 1 if last in keys else place
        if (end := start + self.limit) < len(items):
            self.following = [keys[end - 1], end - 1]
        return items[start:end]

    @property
    def place(self) -> tuple[int, int]:
        """A numbered page's number and size. The first page's size holds."""
        number, size = self.after or (1, self.limit)
        return number, size

    def numbered(self, page_at: Callable[[int, int], Page[T]]) -> list[T]:
        """For a selector that ranks afresh, and takes a page's number and size."""
        number, size = self.place
        page = page_at(number, size)
        if page.has_next:
            self.following = [number + 1, size]
        return page.items

    def reply(self, results: Any, **more: Any) -> dict[str, Any]:
        address = None
        if self.following:
            sealed = _cipher().encrypt(msgspec.json.encode(self.following), self._scope())
            here = full_url(self._request, self._request.get_full_path())
            address = replace_query_param(here, "cursor", urlsafe_b64encode(sealed).decode().rstrip("="))
        return {"next": address, "results": results, **more}

    def _open(self, cursor: str) -> Any:
        from cryptography.exceptions import InvalidTag

        try:
            return msgspec.json.decode(_cipher().decrypt(urlsafe_b64decode(cursor + "=="), self._scope()))
        except (InvalidTag, ValueError):
            raise ValidationError({"cursor": ["It is not from this list. Follow `next` as it is given."]}) from None

    def _scope(self) -> list[bytes]:
        filters = sorted(pair for pair in self._request.GET.lists() if pair[0] not in ("cursor", "limit"))
        return [ascii((self._request.path, filters)).encode()]


def _cipher() -> "AESSIV":
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV  # it is large, and only the API needs it

    return AESSIV(hashlib.sha256(f"cursor {settings.SECRET_KEY}".encode()).digest())


def _keys(rows: QuerySet[Any]) -> list[tuple[str, bool, bool]]:
    return list(map(_key, rows.query.order_by))


def _key(order: Any) -> tuple[str, bool, bool]:
    """A field's name, whether it descends, and whether it has nulls, which must come last."""
    if isinstance(order, str):
        return order.lstrip("-"), order.startswith("-"), False
    return order.expression.name, order.descending, True


def _beyond(keys: list[tuple[str, bool, bool]], values: list[Any]) -> Q:
    later, same = Q(pk__in=[]), Q()
    for (name, descends, has_nulls), value in zip(keys, values, strict=True):
        if value is not None:
            past = Q((f"{name}__{'lt' if descends else 'gt'}", value))
            later |= same & (past | Q((name, None)) if has_nulls else past)
        same &= Q((name, value))
    return later
