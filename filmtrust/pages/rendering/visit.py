"""What a template knows of the request."""

from functools import cached_property
from typing import Any

from allauth.socialaccount.templatetags import socialaccount
from django.contrib.auth.models import AnonymousUser
from django.contrib.messages import get_messages
from django.http import HttpRequest
from django.middleware.csrf import get_token
from jinja2 import pass_context
from jinja2.runtime import Context

from filmtrust.pages.social.frame import Frame

NO_REQUEST = {"request": None, "user": AnonymousUser(), "here": None, "messages": (), "frame": Frame(False)}
"""For the error pages, which may touch neither the session nor the database."""


class CsrfInput:
    """A page's forms share one token, and a page with no form sets no cookie."""

    def __init__(self, request: HttpRequest) -> None:
        self._request = request

    @cached_property
    def _html(self) -> str:
        return f'<input type="hidden" name="csrfmiddlewaretoken" value="{get_token(self._request)}">'

    def __html__(self) -> str:
        return self._html


def visit(request: HttpRequest) -> dict[str, Any]:
    """A context processor."""
    user = getattr(request, "user", AnonymousUser())
    return {
        "user": getattr(user, "_wrapped", user) if user.is_authenticated else AnonymousUser(),  # no longer lazy
        "here": request.resolver_match and request.resolver_match.url_name,
        "messages": get_messages(request),
        "csrf_input": CsrfInput(request),
    }


@pass_context
def querystring(context: Context, **changes: object) -> str:
    """The request's own, with some values replaced. None removes one."""
    before = context["request"].GET
    query = before.copy()
    for name, value in changes.items():
        if value is None:
            query.pop(name, None)
        else:
            query[name] = value
    return f"?{query.urlencode()}" if query or before else ""


@pass_context
def sign_in_providers(context: Context) -> Any:
    return socialaccount.get_providers(context)


@pass_context
def provider_login_url(context: Context, provider: object, **query: str) -> Any:
    return socialaccount.provider_login_url(context, provider, **query)


FUNCTIONS = (querystring, sign_in_providers, provider_login_url)
