"""Signing in through an OpenID Connect provider. It is called only after someone presses its button."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.forms import SignupForm
from allauth.socialaccount.helpers import render_authentication_error
from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView, OAuth2LoginView
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from requests import RequestException

from filmtrust.pages.joining import Invited

log = logging.getLogger(__name__)


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def authenticate_by_email(self, sociallogin: Any) -> None:
        """A matching address never opens an account."""

    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> Any:
        chosen = form.cleaned_data["email"].lower()
        sociallogin.email_addresses = [one for one in sociallogin.email_addresses if one.email.lower() == chosen]
        with transaction.atomic():
            return super().save_user(request, sociallogin, form)

    def on_authentication_error(self, request: HttpRequest, provider: Any, exception: Any = None, **_: Any) -> None:
        if exception:  # its text can quote a token
            log.warning("Signing in with %s failed with %s.", provider.name, type(exception).__name__)


class ProviderJoinForm(Invited, SignupForm):  # type: ignore[misc]
    pass


class CheckedClient(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def complete_login(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """Insists on a signed id token for the same person, and keeps one name of all that the provider says."""
        self.did_fetch_access_token = False  # or allauth would take the signature on trust
        login = super().complete_login(request, *args, **kwargs)
        claims = login.account.extra_data
        if claims.get("id_token", {}).get("sub") != login.account.uid:
            raise OAuth2Error("The id token is missing, or is someone else's.")
        login.account.extra_data = {"username": login.user.email or login.user.username}
        return login


def _with_provider(view: Callable[[HttpRequest, CheckedClient], HttpResponse]) -> Callable[..., HttpResponse]:
    @login_not_required
    @wraps(view)
    def guarded(request: HttpRequest, provider_id: str) -> HttpResponse:
        provider = get_object_or_404(SocialApp, provider_id=provider_id).get_provider(request)
        try:
            return view(request, CheckedClient(request, provider_id))
        except (RequestException, KeyError) as error:  # it is down, or its reply lacks a part
            response: HttpResponse = render_authentication_error(request, provider, exception=error)
            return response

    return guarded


@_with_provider
def start(request: HttpRequest, client: CheckedClient) -> HttpResponse:
    """The CSP lets no form lead to another site, even by redirects, so a page sends the browser on."""
    response: HttpResponse = OAuth2LoginView.adapter_view(client)(request)
    if "Location" not in response:
        return response
    context = {"provider": client.get_provider(), "address": response["Location"]}
    return render(request, "socialaccount/onward.html", context)


@_with_provider
def callback(request: HttpRequest, client: CheckedClient) -> HttpResponse:
    response: HttpResponse = OAuth2CallbackView.adapter_view(client)(request)
    return response
