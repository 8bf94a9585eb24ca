"""A page whose main part may take long to work out sends its frame first, and the browser then asks for the part."""

from filmtrust.pages.base import MemberRequest

MANY_RATINGS = 500
MANY_FRIENDS = 50


def is_put_off(request: MemberRequest, *, reads_friends: bool = False) -> bool:
    """Without JavaScript, a link asks for the whole page."""
    if request.htmx or "whole" in request.GET:
        return False
    member = request.user
    if member.ratings.all()[MANY_RATINGS:].exists():
        return True
    return reads_friends and member.links_out.all()[MANY_FRIENDS:].exists()
