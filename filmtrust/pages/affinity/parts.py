"""The sizes from which a page sends its frame first."""

from typing import Any

from django.db.models import QuerySet

from filmtrust.accounts.models import Member
from filmtrust.ratings.selectors import ratings_by

MANY_RATINGS = 500
MANY_FRIENDS = 50


def has_many_ratings(viewer: Member, member: Member) -> bool:
    return _exceeds(ratings_by(viewer, member), MANY_RATINGS)


def has_many_friends(member: Member) -> bool:
    return _exceeds(member.links_out.filter(following=True), MANY_FRIENDS)


def _exceeds(rows: QuerySet[Any], count: int) -> bool:
    return rows[count:].exists()
