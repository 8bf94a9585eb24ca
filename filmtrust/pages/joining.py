"""The first admin's link, invitations, and how allauth's sign-up uses them."""

import time
from typing import Any

from allauth.account import app_settings as allauth_settings
from allauth.account.adapter import DefaultAccountAdapter, get_adapter
from allauth.account.forms import SignupForm
from allauth.account.internal.flows.login import get_authentication_records
from allauth.core.exceptions import ImmediateHttpResponse
from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.password_validation import validate_password
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html

from filmtrust.accounts.models import Invitation, Member
from filmtrust.accounts.selectors import open_invitations
from filmtrust.catalogue.downloads import DOWNLOADS
from filmtrust.catalogue.services import request_load
from filmtrust.community import membership
from filmtrust.community.simulation import add_simulation
from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Site
from filmtrust.pages.passwords import PASSWORD_HELP, Reworded

FIRST_DOWNLOADS = ("ml-latest-small", "movietweetings")


def held_invitation(request: HttpRequest) -> Invitation | None:
    return open_invitations().select_related("inviter").filter(token=request.session.get("invitation", "")).first()


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return Site.current().open_to_join or held_invitation(request) is not None

    def save_user(self, request: HttpRequest, user: Member, form: Any, commit: bool = True) -> Member:
        super().save_user(request, user, form, commit=False)
        try:
            membership.admit(user, held_invitation(request), follow_inviter=form.cleaned_data.get("follow", False))
        except (RefusedError, IntegrityError) as error:  # someone else took the invitation or the name just now
            messages.error(request, str(error) if isinstance(error, RefusedError) else "That username is taken.")
            raise ImmediateHttpResponse(redirect("account_signup")) from error
        return user

    def is_reauthentication_required(self, **kwargs: Any) -> bool:
        """Having just signed in is proof enough. It is all that a member with no password can give."""
        records = get_authentication_records(self.request, self.request.user)
        return not any(time.time() - record["at"] < allauth_settings.REAUTHENTICATION_TIMEOUT for record in records)

    def get_reauthentication_methods(self, user: Any) -> list[dict[str, str]]:
        by_provider = {"id": "provider", "description": "Sign in again", "url": reverse("confirm_by_provider")}
        return super().get_reauthentication_methods(user) or [by_provider] * user.is_authenticated

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("settings")

    def add_message(
        self, request: HttpRequest, level: int, message_template: Any = None, *args: Any, **kwargs: Any
    ) -> None:
        if message_template != "account/messages/logged_in.txt":
            super().add_message(request, level, message_template, *args, **kwargs)


class Invited(Reworded):
    """A form to join by, with a password or through a provider."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.invitation = held_invitation(get_adapter().request)
        self.order_fields(["username", "email", "password1"])
        self.fields["email"].help_text = "Never shown to other members."
        if self.invitation:
            self.fields["follow"] = forms.BooleanField(
                label=f"Follow {self.invitation.inviter}", required=False, initial=True
            )


class JoinForm(Invited, SignupForm):  # type: ignore[misc]
    pass


class SetupForm(forms.Form):
    username = forms.CharField(widget=forms.TextInput(attrs={"autocomplete": "username", "autocapitalize": "none"}))
    password = forms.CharField(
        strip=False, help_text=PASSWORD_HELP, widget=forms.PasswordInput(attrs={"autocomplete": "new-password"})
    )
    simulate = forms.BooleanField(
        label="Add a simulated community",
        help_text="300 made-up members, clearly labelled, so that you get picks straight away. "
        "A few start as your friends. You can remove them all later, without trace.",
        required=False,
        initial=True,
    )

    background = forms.ChoiceField(
        label="Start from public ratings",
        help_text="The site downloads their films, and learns from their ratings, so that picks are good from your "
        "first few stars. The raters never appear as members or in averages. MovieLens is for non-commercial use.",
        choices=[("", "No, download nothing"), *((name, DOWNLOADS[name].label) for name in FIRST_DOWNLOADS)],
        initial="",
        required=False,
        widget=forms.RadioSelect,
    )

    def clean_username(self) -> Any:
        return get_adapter().clean_username(self.cleaned_data["username"])

    def clean_password(self) -> Any:
        validate_password(self.cleaned_data["password"], Member(username=self.cleaned_data.get("username", "")))
        return self.cleaned_data["password"]


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if membership.setup_token() is None:
        return render(request, "accounts/setup_done.html", status=404)
    if not membership.is_setup_token(token):
        raise Http404
    form = SetupForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    simulate, background = form.cleaned_data.pop("simulate"), form.cleaned_data.pop("background")
    try:
        login(request, membership.create_first_admin(token, **form.cleaned_data))
    except RefusedError:
        return render(request, "accounts/setup_done.html", status=404)
    if simulate:
        add_simulation()
    if background:
        request_load(background, background=True)
        link = reverse("admin:catalogue_load_changelist")
        messages.info(
            request, format_html('<span>The download has begun. <a href="{}">See how it is going</a>.</span>', link)
        )
    return redirect("picks" if simulate else "welcome")


@login_not_required
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    if not open_invitations().filter(token=token).exists():
        return render(request, "accounts/invitation_gone.html", status=404)
    if request.user.is_authenticated:
        messages.info(request, "That invitation is for someone new, and you are signed in. It has not been used up.")
        return redirect("invitations")
    request.session["invitation"] = token
    return redirect("account_signup")
