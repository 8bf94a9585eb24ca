"""A night's own page: the invitation, then the shortlist and its vote, then the film."""

import re
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import SimpleLazyObject
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.films.selectors import film_or_404
from filmtrust.nights import afterwards, selectors, services, voting
from filmtrust.nights.choosing import MOST_WATCHLISTS, WATCHLIST_BONUS
from filmtrust.nights.models import Guest, Night
from filmtrust.nights.shortlist import Option, Shortlist, shortlist_at
from filmtrust.pages.base import MemberRequest, action, render_page, version_of
from filmtrust.pages.cards import Card, cards_for
from filmtrust.pages.nights.forms import FiltersForm, LogForm
from filmtrust.pages.nights.planning import hosted_or_404

CHOICES = {"vote": voting.vote, "veto": voting.veto, "withdraw": voting.withdraw, "settle": voting.settle}


def night(request: MemberRequest, night_id: int) -> HttpResponse:
    """Its board asks for news. When more than the board has changed, the whole page is loaded again."""
    member = request.user
    try:
        night = _night_or_404(request, night_id)
    except Http404:
        if not request.htmx:
            raise
        messages.info(request, "That night is no longer among yours.")
        return HttpResponseClientRedirect(reverse("nights"))
    company = selectors.company_at(member, night)
    stage = version_of(night.name, night.date, night.film_id, company.seat.reply)
    if request.htmx and request.GET.get("stage") != stage:
        return HttpResponseClientRefresh()
    shortlist = shortlist_at(member, night, company)
    context = {
        "night": night,
        "company": company,
        "is_host": member == night.host,
        "shortlist": shortlist,
        "rows": lambda: _rows(member, shortlist),  # this and the next are made only if the board is drawn
        "filters": SimpleLazyObject(lambda: FiltersForm.of(night)),
        "bonus": WATCHLIST_BONUS,
        "most_watchlists": MOST_WATCHLISTS,
        "stage": stage,
        "version": version_of(company.people, company.has_blocked, shortlist, night.filters, night.allows_rewatches),
    }
    if company.is_invitation:
        return render_page(request, "nights/invitation.html", "board", context)
    if night.film:
        context |= {} if request.htmx else _diary(member, company.seat, night)
        return render_page(request, "nights/settled.html", "board", context)
    return render_page(request, "nights/open.html", "board", context)


@action
def reply(request: MemberRequest, night_id: int) -> HttpResponse:
    night = _night_or_404(request, night_id)
    if request.POST.get("reply") == "yes":
        services.accept(request.user, night)
        return redirect(night)
    services.decline(request.user, night)
    messages.success(request, f"You are not going to “{night.name}”.")
    return redirect("nights")


@action
def filters(request: MemberRequest, night_id: int) -> HttpResponse:
    night, form = hosted_or_404(request, night_id), FiltersForm(request.POST, request.user)
    services.set_filters(request.user, night, form.wish, allows_rewatches="allows_rewatches" in form.chosen)
    return _changed(request, night)


@action
def choose(request: MemberRequest, night_id: int, film_id: int) -> HttpResponse:
    night, choice = _night_or_404(request, night_id), request.POST.get("do", "")
    if choice not in CHOICES:
        raise RefusedError("Vote for the film, or rule it out.")
    CHOICES[choice](request.user, night, film_or_404(film_id))
    return _changed(request, night, f"#film-{film_id}")


@action
def reopen(request: MemberRequest, night_id: int) -> HttpResponse:
    night = hosted_or_404(request, night_id)
    voting.reopen(request.user, night)
    return redirect(night)


@action
def log(request: MemberRequest, night_id: int) -> HttpResponse:
    night, form = _night_or_404(request, night_id), LogForm(request.POST)
    if not form.is_valid():
        raise RefusedError("Check the date and the stars.")
    meant = request.POST.get("film", "")
    film = int(meant) if re.fullmatch("[0-9]{1,18}", meant) else 0
    afterwards.log_night(request.user, night, film=film, **form.cleaned_data)
    return redirect(night)


def _night_or_404(request: MemberRequest, night_id: int) -> Night:
    return selectors.night_or_404(request.user, night_id)


def _changed(request: MemberRequest, night: Night, anchor: str = "") -> HttpResponse:
    if request.htmx:
        return HttpResponse(status=204, headers={"HX-Trigger": "night-changed"})
    return redirect(night.get_absolute_url() + anchor)


def _rows(member: Member, shortlist: Shortlist) -> list[tuple[Option, Card]]:
    return list(zip(shortlist.options, cards_for(member, [option.film for option in shortlist.options]), strict=True))


def _diary(member: Member, seat: Guest, night: Night) -> dict[str, Any]:
    initial = {"watched_on": night.date or timezone.localdate(), "is_rewatch": afterwards.had_seen(member, night)}
    form = LogForm(initial=initial)
    if not night.date:
        form.fields["watched_on"].widget.attrs["data-today"] = True
    return {
        "card": cards_for(member, [night.film] if night.film else [])[0],
        "entry": afterwards.entry_for(seat, night),
        "form": form if afterwards.can_be_logged(night) else None,
    }
