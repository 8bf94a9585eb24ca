"""The fields and small shapes that several areas use."""

from collections.abc import Iterable
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DictField,
    FloatField,
    IntegerField,
    Serializer,
    SerializerMethodField,
)

from filmtrust.core.ids import Scrambled
from filmtrust.films.search import LONGEST_QUERY
from filmtrust.ratings.models import STARS
from filmtrust.ratings.selectors import Histogram


class Shape(Serializer[Any]):
    pass


class Choice(ChoiceField):
    def __init__(self, choices: Iterable[Any], **options: Any) -> None:
        values = list(choices)
        super().__init__(values, **options)
        self.error_messages = {**self.error_messages, "invalid_choice": f"Choose from {', '.join(map(str, values))}."}


@extend_schema_field({"type": "string", "pattern": f"^{Scrambled.regex}$"})
class Id(CharField):
    """As in the site's addresses, where a gap between two plain ids would point to something private."""

    def to_representation(self, value: Any) -> str:
        return Scrambled().to_url(value)


@extend_schema_field({"type": "number", "enum": STARS, "examples": [4.5]})
class _Stars(FloatField):
    pass


def stars(*, optional: bool = False) -> FloatField:
    """The services check it."""
    return _Stars(required=not optional, allow_null=optional)


def film_id(**options: Any) -> IntegerField:
    return IntegerField(min_value=0, max_value=2**63 - 1, **options)


def optional_text(longest: int, **options: Any) -> CharField:
    return CharField(max_length=longest, allow_blank=True, required=False, **options)


def search_text(help_text: str) -> CharField:
    return CharField(max_length=LONGEST_QUERY, allow_blank=True, default="", help_text=help_text)


class FilmReply(Shape):
    id = IntegerField()
    title = CharField()
    year = IntegerField(allow_null=True)
    director = CharField()
    imdb_id = CharField(allow_null=True)


class MemberReply(Shape):
    """Someone whose profile you may see."""

    username = CharField()
    name = CharField(source="*")
    simulated = BooleanField(source="is_simulated")


class PersonReply(Shape):
    """Someone as you know them. Your level for them is under `trust/` alone."""

    username = CharField(source="member.username")
    name = CharField(help_text="Their username, if their profile is hidden.")
    visible = BooleanField(source="is_visible")
    following = BooleanField(source="is_followed")
    follows_me = BooleanField(source="is_follower")


class HistogramReply(Shape):
    total = IntegerField()
    average = FloatField(allow_null=True)
    counts = SerializerMethodField(help_text="By stars, from `0.5` to `5`.")

    @extend_schema_field(DictField(child=IntegerField()))
    def get_counts(self, histogram: Histogram) -> dict[str, int]:
        return {f"{stars:g}": count for stars, count in histogram.counts.items()}
