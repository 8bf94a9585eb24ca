"""A member's API tokens, which Settings lists."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse

import filmtrust.core.ids  # noqa: F401 (it registers the `id` converter)
from filmtrust.accounts import services
from filmtrust.accounts.models import LONGEST_TOKEN_NAME
from filmtrust.core.links import full_url
from filmtrust.pages.base import MemberRequest, action, refusal_shown_on
from filmtrust.pages.forms import Text


class TokenForm(forms.Form):
    name = Text(label="What will use a new token?", max_length=LONGEST_TOKEN_NAME)


def create(request: MemberRequest) -> HttpResponse:
    """The secret is in this reply alone. A redirect would have to store it."""
    form, secret = TokenForm(request.POST or None), ""
    if form.is_valid():
        with refusal_shown_on(form):
            _, secret = services.create_api_token(request.user, form.cleaned_data["name"])
    context = {"token_form": form, "secret": secret, "example": full_url(request, reverse("api:me"))}
    return render(request, "tokens/new.html", context)


@action
def revoke(request: MemberRequest, token_id: int) -> HttpResponse:
    services.revoke_api_token(request.user, token_id)
    messages.success(request, "That token no longer works.")
    return redirect("settings")


urlpatterns = [
    path("settings/tokens/new/", create, name="create_token"),
    path("settings/tokens/<id:token_id>/revoke/", revoke, name="revoke_token"),
]
