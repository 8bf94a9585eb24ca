"""What the tabs of a profile share."""

from collections.abc import Collection
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from filmtrust.accounts.models import Member
from filmtrust.pages.base import Request
from filmtrust.ratings.selectors import histogram
from filmtrust.social.feed.stories import has_public_feed
from filmtrust.trust.selectors import acquaintances


def render_tab(request: Request, member: Member, template: str, context: dict[str, Any]) -> HttpResponse:
    """For a template that extends journal/tab.html."""
    viewer = request.user
    header: dict[str, Any] = {
        "member": member,
        "is_mine": viewer == member,
        "histogram": histogram(viewer, member),
        "has_rss": has_public_feed(member),
    }
    if isinstance(viewer, Member) and viewer != member:
        [header["person"]] = acquaintances(viewer, [member])
    return render(request, template, header | context)


def chosen(request: Request, orders: Collection[str]) -> str:
    """The order asked for, or else the first."""
    order = request.GET.get("sort", "")
    return order if order in orders else next(iter(orders))
