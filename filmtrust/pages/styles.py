"""The stylesheets that every page needs are written apart, and sent as one."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

SHEETS = ("base", "controls", "films", "predictions", "people", "journal", "social")


def joined(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    path, folder = f"{settings.STATIC_URL}css/site.css", settings.PACKAGE_DIR / "static" / "css"
    headers = {"Cache-Control": f"max-age={settings.WHITENOISE_MAX_AGE}, public"}

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path != path or request.method not in ("GET", "HEAD"):
            return get_response(request)
        sheets = b"\n".join((folder / f"{name}.css").read_bytes() for name in SHEETS)
        return HttpResponse(sheets, content_type="text/css; charset=utf-8", headers=headers)

    return middleware
