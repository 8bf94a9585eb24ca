"""What a request gets when its view has raised. Django has logged the error already."""

import errno
import sys

from django.db import IntegrityError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

RETRY_SECONDS = 5
AWAY = "The site cannot reach its database just now. Try again in a moment."
FULL = "The site’s disk is full or failing, so that was not saved. Tell the site’s admin."
OVERTAKEN = "Something else changed at the same moment, so that was not saved. Reload, and try again."


def server_error(request: HttpRequest) -> HttpResponse:
    """It uses neither the database nor the session."""
    if (trouble := trouble_of(sys.exception())) is None:
        return defaults.server_error(request)
    status, message = trouble
    headers = {"Cache-Control": "no-store"} | ({"Retry-After": str(RETRY_SECONDS)} if status == 503 else {})
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status, headers=headers)
    if "HX-Request" in request.headers:
        return HttpResponse(message, content_type="text/plain; charset=utf-8", status=status, headers=headers)
    return HttpResponse(render_to_string("503.html", {"message": message}), status=status, headers=headers)


def trouble_of(error: BaseException | None) -> tuple[int, str] | None:
    """The status and the words for a failure that is no fault in the code."""
    cause = error and error.__cause__
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "53100")):
        return 503, FULL
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return 503, FULL
    if isinstance(error, OperationalError | InterfaceError) and code != "SQLITE_ERROR":
        return 503, AWAY
    if isinstance(error, IntegrityError) and code in ("SQLITE_CONSTRAINT_FOREIGNKEY", "23503"):
        return 409, OVERTAKEN  # what the write refers to has just been deleted
    return None
