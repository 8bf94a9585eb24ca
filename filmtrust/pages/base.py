"""What the views share."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST
from django_htmx.middleware import HtmxDetails

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.core.finding import or_404
from filmtrust.core.paging import LAST_PAGE
from filmtrust.films.search import LONGEST_QUERY
from filmtrust.trust.selectors import visible_member

View = TypeVar("View", bound=Callable[..., HttpResponse])


class Request(HttpRequest):
    htmx: HtmxDetails


class MemberRequest(Request):
    user: Member


def open_to_visitors(view: View) -> View:
    """Lets visitors in without signing in, if the admin has opened the site."""
    view.open_to_visitors = True  # type: ignore[attr-defined]
    return view


def action(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A view that takes a POST. If a service refuses, the member is told why, where they are."""

    @require_POST
    @wraps(view)
    def guarded(request: Request, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, **kwargs)
        except RefusedError as error:
            if request.htmx:
                return HttpResponse(str(error), content_type="text/plain; charset=utf-8", status=400)
            messages.error(request, str(error))
            return go_back(request)

    guarded.is_action = True  # type: ignore[attr-defined]
    return guarded


@contextmanager
def refusal_shown_on(form: BaseForm) -> Iterator[None]:
    """If a service refuses, the form says why, and keeps what was typed."""
    try:
        yield
    except RefusedError as error:
        form.add_error(None, str(error))


def member_or_404(request: Request, username: str) -> Member:
    return or_404(visible_member(request.user, username))


def next_page(request: HttpRequest, default: str) -> str:
    """Where a form was opened from, if its address names a page of this site."""
    path = request.GET.get("next", "")
    return (
        path if path.startswith("/") and path.isprintable() and url_has_allowed_host_and_scheme(path, None) else default
    )


def go_back(request: HttpRequest, anchor: str = "") -> HttpResponse:
    origin = page_of_origin(request)
    return redirect(origin + anchor if origin else "picks")


def page_of_origin(request: HttpRequest) -> str:
    """The page on this site that sent a request, if the browser says."""
    origin = request.headers.get("Referer", "")
    return origin if url_has_allowed_host_and_scheme(origin, request.get_host()) else ""


def page_number(request: HttpRequest, name: str = "page") -> int:
    try:
        return min(max(int(request.GET.get(name, "1")), 1), LAST_PAGE)
    except ValueError:
        return 1


def search_query(request: HttpRequest) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()[:LONGEST_QUERY]


def render_page(request: Request, template: str, partial: str, context: dict[str, Any]) -> HttpResponse:
    """The whole page, or for htmx one part of it. A part that the browser has already is not sent again."""
    if not request.htmx:
        return render(request, template, context)
    if "version" in context and request.GET.get("version") == context["version"]:
        return HttpResponse(status=204)
    return render(request, f"{template}#{partial}", context)


def wants_frame(request: Request) -> bool:
    """A slow page may then send components/put_off.html, which asks for the rest. Without JavaScript, a link does."""
    return not request.htmx and "whole" not in request.GET


def version_of(*shown: object) -> str:
    """Names what a self-updating part shows. It is no timestamp, so it reveals nothing that the page does not."""
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:12]
