"""What suggestions and the drawing both read. No level is among it."""

from collections.abc import Collection

from django.db.models import Count, F, QuerySet

from filmtrust.accounts.models import Member
from filmtrust.core.prepared import fetch
from filmtrust.trust.models import Link


def between(starts: Collection[int], ends: Collection[int]) -> QuerySet[Link]:
    """The reader must be allowed to see all these profiles."""
    # Adding 0 keeps SQLite from looking up every pair.
    return Link.objects.filter(truster__in=starts, following=True).alias(end=F("trusted") + 0).filter(end__in=ends)


def most_followed(follows: QuerySet[Link]) -> QuerySet[Link, int]:
    counted = follows.values("trusted").annotate(followers=Count("*")).order_by("-followers", "trusted")
    return counted.values_list("trusted", flat=True)


def members_by_id(ids: list[int]) -> dict[int, Member]:
    """With just enough of each to name them."""
    found = fetch(lambda: Member.objects.filter(pk__in=ids).only("username", "display_name", "source")) if ids else []
    return {member.pk: member for member in found}
