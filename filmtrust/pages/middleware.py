from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRedirect

from filmtrust.core.models import Site
from filmtrust.pages.base import page_of_origin


def never_stored(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Pages hold secrets and go out of date with each tap, so no cache may keep one. A poster never changes."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "immutable" not in response.get("Cache-Control", ""):
            response.headers["Cache-Control"] = "no-store"
        return response

    return middleware


class SignInMiddleware(LoginRequiredMiddleware):
    """Every view needs a signed-in member, unless it says otherwise."""

    def handle_no_permission(self, request: Any, view_func: Any) -> Any:
        if getattr(view_func, "open_to_visitors", False) and Site.current().open_to_visitors:
            return None
        if request.htmx or request.method == "POST":  # they come back to the page, not to its fragment or action
            origin = page_of_origin(request)
            response = redirect_to_login(origin) if origin else redirect(settings.LOGIN_URL)
            return HttpResponseClientRedirect(response.url) if request.htmx else response
        return super().handle_no_permission(request, view_func)
