"""What a member with no password does instead of typing one."""

from allauth.account.decorators import reauthentication_required
from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpResponse
from django.shortcuts import redirect, render

from filmtrust.community.membership import delete_member
from filmtrust.pages.base import MemberRequest, next_page, refusal_shown_on


class LeaveByNameForm(forms.Form):
    username = forms.CharField(
        label="Type your username", widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"})
    )


def confirm_by_provider(request: MemberRequest) -> HttpResponse:
    return render(request, "socialaccount/reauthenticate.html", {"next": next_page(request, "/")})


@reauthentication_required  # type: ignore[untyped-decorator]
def leave_without_password(request: MemberRequest) -> HttpResponse:
    if request.user.has_usable_password():
        return redirect("leave")
    form = LeaveByNameForm(request.POST or None)
    if form.is_valid() and form.cleaned_data["username"].lower() != request.user.username.lower():
        form.add_error("username", "That is not your username.")
    if form.is_valid():
        with refusal_shown_on(form):
            delete_member(request.user)
            logout(request)
            messages.success(request, "Your account is deleted, with everything in it.")
            return redirect("account_login")
    return render(request, "accounts/leave.html", {"form": form, "is_confirmed": True})
