from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import trigger_client_event

from filmtrust.core.errors import RefusedError
from filmtrust.films.selectors import listed_films
from filmtrust.pages.base import MemberRequest, action, go_back
from filmtrust.pages.forms import ReviewForm
from filmtrust.ratings import services
from filmtrust.ratings.selectors import own_rating, own_review


@action
def rate(request: MemberRequest, film_id: int) -> HttpResponse:
    """Takes the stars of a card, or the fuller form of a film's page, which also has the privacy box."""
    film = get_object_or_404(listed_films(), pk=film_id)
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
    return trigger_client_event(response, "rated", after="settle")


def review(request: MemberRequest, film_id: int) -> HttpResponse:
    film = get_object_or_404(listed_films(), pk=film_id)
    written = own_review(request.user, film)
    form = ReviewForm(request.POST or None, instance=written)
    if "delete" in request.POST:
        services.delete_review(request.user, film)
    elif form.is_valid():
        services.write_review(request.user, film, **form.cleaned_data)
    else:
        return render(request, "films/review.html", {"film": film, "review": written, "review_form": form})
    return redirect(f"{film.get_absolute_url()}#reviews")


def _stars(text: object) -> float:
    try:
        return float(str(text))
    except ValueError:
        raise RefusedError("A rating is a number of stars.") from None
