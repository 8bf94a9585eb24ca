from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from filmtrust.accounts.models import Member
from filmtrust.core.paging import Page, paged, rows_for
from filmtrust.core.prepared import fetch
from filmtrust.films.models import Film
from filmtrust.films.selectors import film_or_404, genres_of
from filmtrust.pages.base import (
    MemberRequest,
    Request,
    open_to_visitors,
    page_number,
    render_page,
    version_of,
)
from filmtrust.pages.journal.shortcuts import standing
from filmtrust.ratings import selectors as ratings
from filmtrust.ratings.averages import film_histogram
from filmtrust.ratings.diary.selectors import diary_entries
from filmtrust.recommendations import selectors as recommendations
from filmtrust.recommendations.reviews import reviews_by_trust
from filmtrust.social.selectors import with_reactions

FRIENDS_SHOWN = 12
VIEWINGS_SHOWN = 5


@open_to_visitors
def film(request: Request, film_id: int) -> HttpResponse:
    film = film_or_404(film_id)
    if film.pk != film_id and not request.htmx:
        return redirect(film)
    viewer = request.user
    context: dict[str, Any] = {"film": film, "histogram": film_histogram(film)}
    if isinstance(viewer, Member):
        context["advice"] = advice = recommendations.predictions(viewer, [film.pk])
        context["version"] = version_of(advice, context["histogram"])
    if not request.htmx:
        page = reviews_by_trust(viewer, film, page_number(request), 10)
        context |= {"genres": genres_of(film), "page": page, "reviews": with_reactions(viewer, page.items)}
    if not request.htmx and isinstance(viewer, Member):
        context |= standing(viewer, film) | {
            "rating": ratings.own_rating(viewer, film),
            "friends": _friends_ratings(viewer, film, 1, FRIENDS_SHOWN),
            "review": ratings.own_review(viewer, film),
            "viewings": _viewings(viewer, film),
        }
    return render_page(request, "films/film.html", "verdict", context)


def friends_ratings(request: MemberRequest, film_id: int) -> HttpResponse:
    film = film_or_404(film_id)
    page = _friends_ratings(request.user, film, page_number(request), 60)
    return render(request, "films/friends_ratings.html", {"film": film, "page": page})


def _friends_ratings(member: Member, film: Film, number: int, size: int) -> Page[Any]:
    rows = rows_for(number, size)
    return paged(
        fetch(
            lambda: (
                ratings.friends_ratings(member)
                .filter(film=film)
                .select_related("member")
                .order_by("-stars", "member__username")[rows]
            )
        ),
        number,
        size,
    )


def _viewings(member: Member, film: Film) -> Page[Any]:
    rows = rows_for(1, VIEWINGS_SHOWN)
    return paged(fetch(lambda: diary_entries(member, member).filter(film=film)[rows]), 1, VIEWINGS_SHOWN)
