"""The schema and its pages, which hold no member's data, and the answer to any other path."""

from functools import cache
from typing import Any

from csp.decorators import csp_update
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from filmtrust.api.base import View


class OpenView(View):
    permission_classes = ()
    schema = None


class OpenApi(OpenView):
    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(_document(), content_type="application/json")


class Unknown(OpenView):
    def http_method_not_allowed(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        raise NotFound("There is no such path. They all end with a slash, and /api/v1/docs/ lists them.")


@login_not_required
@csp_update({"img-src": ["data:"]})  # Swagger UI's style sheet holds its icons
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


@cache
def _document() -> Any:
    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return OpenApiJsonRenderer().render(schema, renderer_context={})
