from typing import Any, cast

from rest_framework import serializers
from rest_framework.views import APIView

from filmtrust.accounts.models import Member
from filmtrust.films.models import Film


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


class NumberField(serializers.FloatField):
    """DRF's own would read `true` as 1."""

    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool):
            self.fail("invalid")
        return super().to_internal_value(data)


def film_json(film: Film) -> dict[str, Any]:
    return {"id": film.pk, "title": film.title, "year": film.year, "director": film.director}
