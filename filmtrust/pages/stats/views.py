from collections.abc import Iterable
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.pages.base import Request, member_or_404, open_to_visitors, wants_frame
from filmtrust.pages.cards import Card, cards_for
from filmtrust.pages.journal.tabs import render_tab
from filmtrust.stats import selectors
from filmtrust.stats.crowd import FEWEST_RATERS
from filmtrust.stats.history import Watched, size_of_history

LONG_HISTORY = 1000
"""With more ratings and viewings than this, the page is sent first and its figures follow."""


@open_to_visitors
def statistics(request: Request, username: str) -> HttpResponse:
    member = member_or_404(request, username)
    context = _context(request, member)
    if not context["is_put_off"]:
        stats = selectors.statistics(request.user, member, shared_only=context["shared_only"])
        context |= {"stats": stats, "cards": _cards(request, stats.summary.most_watched)}
    if request.htmx:
        return render(request, "stats/statistics.html#figures", context)
    return render_tab(request, member, "stats/statistics.html", context)


@open_to_visitors
def year_in_review(request: Request, username: str, year: int) -> HttpResponse:
    """A year with no films gives 404, except the present one, which is worth a link before it has any."""
    member = member_or_404(request, username)
    context = _context(request, member)
    context |= {"year": year, "link": request.build_absolute_uri(request.path)}
    if not context["is_put_off"]:
        stats = selectors.year_in_review(request.user, member, year, shared_only=context["shared_only"])
        if stats:
            context |= {"stats": stats, "cards": _cards(request, [*stats.favourites, *stats.highlights.values()])}
        elif year != context["this_year"] and not (request.htmx or context["shared_only"]):
            raise Http404
    return render(request, "stats/year.html#figures" if request.htmx else "stats/year.html", context)


def _context(request: Request, member: Member) -> dict[str, Any]:
    is_mine = request.user == member
    return {
        "member": member,
        "is_mine": is_mine,
        "who": "You" if is_mine else str(member),
        "shared_only": is_mine and "shared" in request.GET,
        "is_put_off": wants_frame(request) and size_of_history(request.user, member) > LONG_HISTORY,
        "this_year": timezone.localdate().year,
        "fewest_raters": FEWEST_RATERS,
    }


def _cards(request: Request, films: Iterable[Watched]) -> dict[int, Card]:
    return {card.film.pk: card for card in cards_for(request.user, [watched.film for watched in films])}
