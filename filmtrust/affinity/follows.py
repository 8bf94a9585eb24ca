"""What suggestions and the drawing both read. No level is among it."""

from collections.abc import Collection

from django.db.models import Count, QuerySet

from filmtrust.accounts.models import Member
from filmtrust.trust.models import Link


def most_followed(follows: QuerySet[Link], most: int) -> list[int]:
    counted = follows.values_list("trusted").annotate(followers=Count("*")).order_by("-followers", "trusted")
    return [pk for pk, _ in counted[:most]]


def members_by_id(ids: Collection[int]) -> dict[int, Member]:
    """With just enough of each to name them."""
    return Member.objects.only("username", "display_name", "source").in_bulk(ids)
