from copy import copy

from django.conf import settings as site_settings
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpResponse
from django.shortcuts import redirect, render

from filmtrust.accounts import services
from filmtrust.accounts.models import MOST_TOKENS
from filmtrust.accounts.selectors import tokens_of
from filmtrust.community import membership
from filmtrust.core.errors import RefusedError
from filmtrust.core.paging import page_of
from filmtrust.pages.base import MemberRequest, action, go_back, page_number
from filmtrust.pages.forms import LeaveForm, ProfileForm
from filmtrust.pages.tokens import TokenForm


def settings(request: MemberRequest) -> HttpResponse:
    member = request.user
    form = ProfileForm(request.POST or None, instance=copy(member))
    if form.is_valid():
        services.update_profile(member, **form.cleaned_data)
        messages.success(request, "Your profile is saved.")
        return redirect("settings")
    context = {
        "form": form,
        "page": page_of(member.access_grants.order_by("-pk"), page_number(request), 20),
        "tokens": tokens_of(member)[:MOST_TOKENS],
        "token_form": TokenForm(),
        "has_mail": site_settings.MAIL_IS_SET_UP,
    }
    return render(request, "accounts/settings.html", context)


@action
def acknowledge_access(request: MemberRequest) -> HttpResponse:
    services.acknowledge_access(request.user)
    return go_back(request)


@action
def revoke_tokens(request: MemberRequest) -> HttpResponse:
    services.revoke_api_tokens(request.user)
    messages.success(request, "Your API tokens no longer work.")
    return redirect("settings")


def leave(request: MemberRequest) -> HttpResponse:
    form = LeaveForm(request.POST or None)
    if form.is_valid():
        try:
            membership.leave(request.user, form.cleaned_data["password"])
        except RefusedError as error:
            form.add_error(None, str(error))
        else:
            logout(request)
            messages.success(request, "Your account is deleted, with everything in it.")
            return redirect("account_login")
    return render(request, "accounts/leave.html", {"form": form})
