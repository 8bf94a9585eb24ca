from django.http import HttpResponse
from django.shortcuts import render
from django_htmx.http import trigger_client_event

from filmtrust.core.errors import RefusedError
from filmtrust.films.selectors import film_or_404
from filmtrust.pages.base import MemberRequest, action, go_back
from filmtrust.pages.journal.reviews import review_form_page
from filmtrust.ratings import services
from filmtrust.ratings.lists.selectors import on_watchlist
from filmtrust.ratings.selectors import own_rating, own_review


@action
def rate(request: MemberRequest, film_id: int) -> HttpResponse:
    """Takes the stars of a card, or the fuller form of a film's page, which also has the privacy box."""
    film = film_or_404(film_id)
    is_full = "full" in request.POST
    private = "private" in request.POST if is_full else None
    rating = None
    if "unrate" in request.POST:
        services.unrate(request.user, film)
    elif "stars" in request.POST:
        rating = services.rate(request.user, film, _stars(request.POST["stars"]), private=private)
    elif before := own_rating(request.user, film):
        rating = services.rate(request.user, film, before.stars, private=private)
    if not request.htmx:
        return go_back(request, f"#rate-{film.pk}")
    context = {"film": film, "stars": rating and rating.stars, "private": private}
    response = render(request, "components/rate_full.html" if is_full else "components/rate.html", context)
    detail = {"film": film.pk, "isWanted": bool(on_watchlist(request.user, [film.pk]))}
    return trigger_client_event(response, "rated", detail, after="settle")


def review(request: MemberRequest, film_id: int) -> HttpResponse:
    """Writes the review that belongs to no viewing."""
    film = film_or_404(film_id)
    return review_form_page(request, film, own_review(request.user, film))


def _stars(text: object) -> float:
    try:
        return float(str(text))
    except ValueError:
        raise RefusedError("A rating is a number of stars.") from None
