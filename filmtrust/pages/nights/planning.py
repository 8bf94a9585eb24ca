"""A member's nights, and the host's pages for planning one."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from filmtrust.core.finding import or_404
from filmtrust.nights import selectors, services
from filmtrust.nights.models import MOST_GUESTS, Night
from filmtrust.pages.base import MemberRequest, action, go_back, page_number, refusal_shown_on, search_query
from filmtrust.pages.journal.forms import form_for
from filmtrust.pages.nights.forms import NewNightForm, NightForm
from filmtrust.trust.selectors import acquaintances, addressable

NIGHTS_ON_A_PAGE = 20
FRIENDS_ON_A_PAGE = 30


def nights(request: MemberRequest) -> HttpResponse:
    page = selectors.nights_of(request.user, page_number(request), NIGHTS_ON_A_PAGE)
    return render(request, "nights/nights.html", {"page": page})


def create(request: MemberRequest) -> HttpResponse:
    friends = selectors.invitable(request.user, None, "", 1, FRIENDS_ON_A_PAGE)
    form = NewNightForm(request.POST or None, acquaintances(request.user, friends.items))
    if form.is_valid():
        with refusal_shown_on(form):
            return redirect(services.create_night(request.user, **form.cleaned_data))
    return render(request, "nights/form.html", {"form": form, "friends": friends})


def edit(request: MemberRequest, night_id: int) -> HttpResponse:
    night = hosted_or_404(request, night_id)
    form = form_for(NightForm, request.POST, night)
    if form.is_valid():
        with refusal_shown_on(form):
            services.edit_night(request.user, night, **form.cleaned_data)
            return redirect(night)
    return render(request, "nights/form.html", {"form": form, "night": night})


@action
def cancel(request: MemberRequest, night_id: int) -> HttpResponse:
    night = hosted_or_404(request, night_id)
    services.cancel_night(request.user, night)
    messages.success(request, f"“{night.name}” is {'deleted' if night.is_over else 'cancelled'}.")
    return redirect("nights")


def guests(request: MemberRequest, night_id: int) -> HttpResponse:
    night, query = hosted_or_404(request, night_id), search_query(request)
    page = selectors.invitable(request.user, night, query, page_number(request), FRIENDS_ON_A_PAGE)
    context = {
        "night": night,
        "people": selectors.company_at(request.user, night).people,
        "most": MOST_GUESTS,
        "query": query,
        "page": page,
        "friends": acquaintances(request.user, page.items),
    }
    return render(request, "nights/guests.html", context)


@action
def change_guest(request: MemberRequest, night_id: int) -> HttpResponse:
    night = hosted_or_404(request, night_id)
    member = or_404(addressable(request.user, request.POST.get("invite") or request.POST.get("remove", "")))
    if request.POST.get("invite"):
        services.invite(request.user, night, [member])
    else:
        services.remove_guest(request.user, night, member)
    return go_back(request)


def hosted_or_404(request: MemberRequest, night_id: int) -> Night:
    return selectors.hosted_or_404(request.user, night_id)
