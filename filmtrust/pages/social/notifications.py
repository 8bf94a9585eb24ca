from django.http import HttpResponse
from django.shortcuts import redirect, render

from filmtrust.pages.base import MemberRequest, action, page_number
from filmtrust.social import inbox
from filmtrust.social.notifications import mark_read

PAGE_SIZE = 40


def notifications(request: MemberRequest) -> HttpResponse:
    page = inbox.lines(request.user, page_number(request), PAGE_SIZE)
    return render(request, "social/notifications.html", {"page": page, "days": inbox.KEPT_FOR.days})


@action
def read(request: MemberRequest) -> HttpResponse:
    """With JavaScript the page sends this as it opens, and the bell is swapped for a quiet one."""
    mark_read(request.user)
    return render(request, "social/bell.html", {"is_swapped": True}) if request.htmx else redirect("notifications")
