"""The sizes from which a page sends its frame first."""

from filmtrust.accounts.models import Member
from filmtrust.core.prepared import fetch
from filmtrust.ratings.selectors import ratings_by

MANY_RATINGS = 500
MANY_FRIENDS = 50


def has_many_ratings(viewer: Member, member: Member) -> bool:
    one_more = slice(MANY_RATINGS, MANY_RATINGS + 1)
    return bool(fetch(lambda: ratings_by(viewer, member).values("film")[one_more]))


def has_many_friends(member: Member) -> bool:
    one_more = slice(MANY_FRIENDS, MANY_FRIENDS + 1)
    return bool(fetch(lambda: member.links_out.filter(following=True).values("trusted")[one_more]))
