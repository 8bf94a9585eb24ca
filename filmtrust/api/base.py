from collections.abc import Callable
from typing import Any, TypeVar, cast

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from filmtrust.accounts.models import Member
from filmtrust.core.links import full_url
from filmtrust.core.paging import LAST_PAGE, Page
from filmtrust.films.models import Film

T = TypeVar("T")


class MemberView(APIView):
    @property
    def member(self) -> Member:
        return cast(Member, self.request.user)


class Input(serializers.Serializer[Any]):
    @classmethod
    def read(cls, data: Any) -> dict[str, Any]:
        serializer = cls(data=data)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


class PageInput(Input):
    page = serializers.IntegerField(min_value=1, max_value=LAST_PAGE, default=1)


class NumberField(serializers.FloatField):
    """DRF's own would read `true` as 1."""

    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool):
            self.fail("invalid")
        return super().to_internal_value(data)


def film_json(film: Film) -> dict[str, Any]:
    return {"id": film.pk, "title": film.title, "year": film.year, "director": film.director, "imdb_id": film.imdb_id}


def paged(request: Request, page: Page[T], to_json: Callable[[T], Any]) -> dict[str, Any]:
    following = replace_query_param(full_url(request, request.get_full_path()), "page", page.number + 1)
    return {"next": following if page.has_next else None, "results": list(map(to_json, page.items))}
