"""Signing in and choosing a password: allauth's forms, in the site's own words."""

from typing import Any

from allauth.account import forms as allauth
from allauth.account.views import PasswordResetView
from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

PASSWORD_HELP = "At least 8 characters, and not a common one."


class Reworded(forms.Form):
    """Labels in sentence case, no placeholders that repeat them, and one line on what a password needs."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.label = "Username or email" if name == "login" else str(field.label).capitalize()
            field.widget.attrs.pop("placeholder", None)
            field.widget.attrs["autocapitalize"] = "none"
            if name == "password1":
                field.help_text = PASSWORD_HELP


class LoginForm(Reworded, allauth.LoginForm):  # type: ignore[misc]
    pass


class ChangePasswordForm(Reworded, allauth.ChangePasswordForm):  # type: ignore[misc]
    pass


class NewPasswordForm(Reworded, allauth.ResetPasswordKeyForm):  # type: ignore[misc]
    pass


class FirstPasswordForm(Reworded, allauth.SetPasswordForm):  # type: ignore[misc]
    pass


class ConfirmForm(Reworded, allauth.ReauthenticateForm):  # type: ignore[misc]
    pass


@login_not_required
def reset_password(request: HttpRequest) -> HttpResponse:
    if not settings.MAIL_IS_SET_UP:
        return render(request, "accounts/reset_by_admin.html")
    response: HttpResponse = PasswordResetView.as_view()(request)
    return response
