import re
from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from filmtrust.accounts.models import Member
from filmtrust.accounts.services import base_picks_on_network
from filmtrust.community.simulation import has_simulation
from filmtrust.core.paging import Page
from filmtrust.core.prepared import counted, fetch_sql
from filmtrust.films.browsing import Wish
from filmtrust.pages.base import MemberRequest, Request, action, open_to_visitors, page_number, render_page, version_of
from filmtrust.pages.cards import Card
from filmtrust.pages.wishes import PicksForm
from filmtrust.ratings.lists.selectors import on_watchlist
from filmtrust.ratings.models import Rating
from filmtrust.ratings.selectors import own_stars
from filmtrust.recommendations import selectors
from filmtrust.recommendations.selectors import Advice
from filmtrust.trust.models import Link

PAGE_SIZE = 12
ENOUGH_RATINGS = 5


@open_to_visitors
def picks(request: Request) -> HttpResponse:
    member = request.user
    if not isinstance(member, Member):
        return redirect("films")
    context = _listing(request, member, selectors.picks)
    if not request.htmx:
        [(ratings, friends)] = fetch_sql(
            lambda: counted(
                Rating.objects.filter(member=member).values("pk")[:ENOUGH_RATINGS],
                Link.objects.filter(truster=member, following=True).values("pk")[:1],
            )
        )
        context |= {"needs_ratings": ratings < ENOUGH_RATINGS, "needs_friends": not friends}
    return render_page(request, "recommendations/picks.html", "picks", context)


def overlooked(request: MemberRequest) -> HttpResponse:
    context = _listing(request, request.user, selectors.overlooked)
    return render_page(request, "recommendations/picks.html", "picks", context | {"grain": "overlooked"})


def overrated(request: MemberRequest) -> HttpResponse:
    context = _listing(request, request.user, selectors.overrated)
    return render_page(request, "recommendations/picks.html", "picks", context | {"grain": "overrated"})


def _listing(request: Request, member: Member, choose: Callable[[Member, int, int, Wish], Advice]) -> dict[str, Any]:
    form, number, undo = PicksForm(request.GET, member), page_number(request), request.GET.get("undo", "")
    advice = choose(member, number, PAGE_SIZE, form.wish)
    is_working = not advice.is_fresh or (not advice.predictions and selectors.is_building())
    return {
        "grain": None,
        "form": form,
        "page": Page(advice.predictions, number, advice.has_more),
        "wanted": on_watchlist(member, [prediction.film.pk for prediction in advice.predictions]),
        "dismissed": selectors.dismissed_film(member, int(undo)) if re.fullmatch("[0-9]{1,18}", undo) else None,
        "has_simulation": not request.htmx and has_simulation(),
        "is_working": is_working,
        "version": version_of(advice, is_working),
    }


@action
def basis(request: MemberRequest) -> HttpResponse:
    base_picks_on_network(request.user, alone=request.POST.get("basis") == "network")
    return redirect("picks")


def welcome(request: MemberRequest) -> HttpResponse:
    """A quick grid of films to rate. It shows no predictions, which would colour the ratings."""
    page = selectors.well_known_films(page_number(request), size=24)
    mine = own_stars(request.user, [film.pk for film in page.items])
    cards = [Card(film, mine.get(film.pk)) for film in page.items]
    return render(request, "recommendations/welcome.html", {"page": page, "cards": cards})
