"""What the views share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from filmtrust.accounts.models import Member
from filmtrust.api.access import count_request
from filmtrust.api.fields import Shape
from filmtrust.api.paging import PageQuery, Pager
from filmtrust.api.parsing import read
from filmtrust.core.finding import or_404
from filmtrust.trust.selectors import addressable, visible_member

Handler = Callable[..., Any]


class View(APIView):
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    pager: Pager

    def perform_authentication(self, request: Request) -> None:
        try:
            super().perform_authentication(request)
        finally:  # a failed token counts too
            count_request(request)
        request._request.encoding = "utf-8"  # whatever codec the request names

    @property
    def member(self) -> Member:
        return cast(Member, self.request.user)

    def profile(self, username: str | None) -> Member:
        """Someone whose profile the member may see. Without a name, the member."""
        return or_404(visible_member(self.member, username)) if username else self.member

    def other(self, username: str) -> Member:
        """Someone whom the member may follow, even if their profile is hidden."""
        return or_404(addressable(self.member, username))

    def require_session(self) -> None:
        if self.request.auth:
            raise PermissionDenied("A token cannot do this. Sign in to the site.")


def operation(
    reply: type[Shape] | str | None = None,
    *,
    query: type[Shape] | None = None,
    body: type[Shape] | None = None,
    status: int = 200,
) -> Callable[[Handler], Handler]:
    """Makes a method into an operation, which the same serializers check, render and describe.

    The method takes the path's, the query's and the body's values as keywords, and its docstring is its summary.
    What it returns is rendered by `reply`. For a file, `reply` is a media type, and it returns a response.
    """

    def decorate(method: Handler) -> Handler:
        # Building a serializer's fields takes longer than using them, so each is built once.
        asked = query() if query else None
        sent = body(partial=method.__name__ == "patch") if body else None
        renderer = reply() if isinstance(reply, type) else None

        @wraps(method)
        def handler(view: View, request: Request, **given: Any) -> HttpResponseBase:
            if asked:
                given |= read(asked, request.query_params)
            if isinstance(asked, PageQuery):
                view.pager = Pager(request, given.pop("limit", 0), given.pop("cursor", None))
            if sent:
                given |= read(sent, request.data)
            result = method(view, **given)
            if renderer:
                return Response(renderer.to_representation(result), status=status)
            return cast(HttpResponseBase, result) if reply else Response(status=204)

        responses: dict[Any, Any] = {status if reply else 204: reply}
        if isinstance(reply, str):
            responses = {(status, reply): OpenApiTypes.BINARY}
        return extend_schema(parameters=[query] if query else None, request=body, responses=responses)(handler)

    return decorate
