from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRedirect

from filmtrust.core.models import Site
from filmtrust.imports.readers import MAX_BYTES
from filmtrust.pages.base import page_of_origin


def never_stored(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Pages hold secrets and go out of date with each tap, so no cache may keep one. A poster never changes."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "immutable" not in response.get("Cache-Control", ""):
            response.headers["Cache-Control"] = "no-store"
        return response

    return middleware


def isolated(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """The usual security headers that Django has no setting for."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["Permissions-Policy"] = "camera=(), geolocation=(), microphone=()"
        return response

    return middleware


def bounded_uploads(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Refuses a request that is larger than any upload before reading it. Django limits all but files."""

    def middleware(request: HttpRequest) -> HttpResponse:
        size = request.headers.get("Content-Length", "")
        if not size.isdecimal() or int(size) <= MAX_BYTES + settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return get_response(request)
        message = f"The file is over the limit of {MAX_BYTES >> 20} MB."
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": message}, status=413)
        return HttpResponse(message, content_type="text/plain; charset=utf-8", status=413)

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
