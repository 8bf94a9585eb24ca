"""A page whose main part may take long to work out sends its frame first, and the browser then asks for the part."""

from typing import Any

from django.db.models import QuerySet

from filmtrust.accounts.models import Member
from filmtrust.pages.base import Request
from filmtrust.ratings.selectors import ratings_by

MANY_RATINGS = 500
MANY_FRIENDS = 50


def wants_frame(request: Request) -> bool:
    """Without JavaScript, a link in the frame asks for the whole page."""
    return not request.htmx and "whole" not in request.GET


def has_many_ratings(viewer: Member, member: Member) -> bool:
    return _exceeds(ratings_by(viewer, member), MANY_RATINGS)


def has_many_friends(member: Member) -> bool:
    return _exceeds(member.links_out.filter(following=True), MANY_FRIENDS)


def _exceeds(rows: QuerySet[Any], count: int) -> bool:
    return rows[count:].exists()
