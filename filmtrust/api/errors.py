from typing import Any

from django.core.exceptions import ObjectDoesNotExist, RequestDataTooBig
from django.core.handlers.exception import response_for_exception
from django.http import Http404, HttpResponse, JsonResponse
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from filmtrust.core.errors import RefusedError
from filmtrust.core.rates import TooOftenError


def handle(error: Exception, context: dict[str, Any]) -> HttpResponse:
    """Every error is `{"detail": "…"}`, with `fields` added where particular ones are at fault."""
    if isinstance(error, TooOftenError):
        return Response({"detail": str(error)}, status=429, headers={"Retry-After": str(error.wait)})
    if isinstance(error, RefusedError):
        return Response({"detail": str(error)}, status=400)
    if isinstance(error, RequestDataTooBig):
        return Response({"detail": "The request is larger than 1 MB."}, status=413)
    if isinstance(error, ValidationError) and isinstance(error.detail, dict):
        fields = {name: _flat(problems) for name, problems in error.detail.items()}
        detail = " ".join(f"{name}: {problems[0]}" for name, problems in fields.items())
        return Response({"detail": detail, "fields": fields}, status=400)
    is_missing = isinstance(error, Http404 | ObjectDoesNotExist)  # another request may delete a row during this one
    if response := exception_handler(NotFound() if is_missing else error, context):
        return response
    judged = response_for_exception(context["request"]._request, error)  # which also logs it
    if isinstance(judged, JsonResponse):
        return judged
    status = judged.status_code
    return Response({"detail": "The request could not be read." if status < 500 else "The site failed."}, status=status)


def _flat(problems: Any) -> list[str]:
    if isinstance(problems, str):
        return [problems]
    return [line for some in (problems.values() if isinstance(problems, dict) else problems) for line in _flat(some)]
