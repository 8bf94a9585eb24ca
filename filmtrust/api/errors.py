from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import Http404
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from filmtrust.core.errors import RefusedError


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error is `{"detail": "…"}`, with `fields` added where particular ones are at fault."""
    if isinstance(error, RefusedError):
        return Response({"detail": str(error)}, status=400)
    if isinstance(error, RecursionError):
        return Response({"detail": "The request is nested too deeply."}, status=400)
    if isinstance(error, RequestDataTooBig):
        return Response({"detail": "The request is larger than 1 MB."}, status=413)
    response = exception_handler(NotFound() if isinstance(error, Http404) else error, context)
    if response and isinstance(error, ValidationError):
        detail = " ".join(f"{name}: {_first(problems)}" for name, problems in response.data.items())
        response.data = {"detail": detail, "fields": response.data}
    return response


def _first(problems: Any) -> str:
    while not isinstance(problems, str):
        problems = next(iter(problems.values() if isinstance(problems, dict) else problems))
    return problems
