"""The control for trust by genre."""

from django.http import HttpResponse

from filmtrust.accounts.models import Member
from filmtrust.core.finding import or_404
from filmtrust.films.facts import GENRES
from filmtrust.pages.base import MemberRequest, action, go_back, render_page
from filmtrust.pages.people import LEVEL_CHOICES
from filmtrust.trust import selectors, services


def genre_trust(request: MemberRequest, username: str) -> HttpResponse:
    return _control(request, _other(request, username))


@action
def set_genre_trust(request: MemberRequest, username: str) -> HttpResponse:
    other, genre = _other(request, username), request.POST.get("genre", "")
    if "clear" in request.POST:
        services.clear_genre_level(request.user, other, genre)
    else:
        services.set_genre_level(request.user, other, genre, LEVEL_CHOICES.get(request.POST.get("level", ""), 0))
    return _control(request, other) if request.htmx else go_back(request)


def _other(request: MemberRequest, username: str) -> Member:
    other = selectors.addressable(request.user, username)
    return or_404(other if other != request.user else None)


def _control(request: MemberRequest, other: Member) -> HttpResponse:
    levels = selectors.genre_levels_for(request.user, other)
    context = {
        "person": selectors.acquaintances(request.user, [other])[0],
        "levels": levels,
        "unset": [genre for genre in GENRES if genre not in levels],
    }
    return render_page(request, "discovery/genres.html", "control", context)
