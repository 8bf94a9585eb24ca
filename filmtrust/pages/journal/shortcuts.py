"""The buttons that mark a film as seen, or to be seen, in one tap."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from filmtrust.accounts.models import Member
from filmtrust.films.models import Film
from filmtrust.films.selectors import film_or_404
from filmtrust.pages.base import MemberRequest, action, go_back
from filmtrust.ratings.diary.selectors import has_seen
from filmtrust.ratings.diary.services import mark_seen, unmark_seen
from filmtrust.ratings.lists.selectors import on_watchlist
from filmtrust.ratings.lists.services import add_to_watchlist, drop_from_watchlist


def standing(member: Member, film: Film) -> dict[str, Any]:
    """What journal/shortcuts.html shows."""
    return {"film": film, "is_seen": has_seen(member, film), "is_wanted": bool(on_watchlist(member, [film.pk]))}


def shortcuts(request: MemberRequest, film_id: int) -> HttpResponse:
    return render(request, "journal/shortcuts.html", standing(request.user, film_or_404(film_id)))


@action
def seen(request: MemberRequest, film_id: int) -> HttpResponse:
    change = unmark_seen if request.POST.get("turn") == "off" else mark_seen
    change(request.user, film_or_404(film_id))
    return shortcuts(request, film_id) if request.htmx else go_back(request, f"#seen-{film_id}")


@action
def want(request: MemberRequest, film_id: int) -> HttpResponse:
    film, is_wanted = film_or_404(film_id), request.POST.get("turn") != "off"
    (add_to_watchlist if is_wanted else drop_from_watchlist)(request.user, film)
    if not request.htmx:
        return go_back(request, f"#want-{film_id}")
    return render(request, "journal/want.html", {"film": film, "is_wanted": is_wanted})
