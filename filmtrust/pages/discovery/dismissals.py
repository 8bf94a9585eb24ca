"""Films that a member is not interested in."""

from urllib.parse import urlsplit

from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import trigger_client_event

from filmtrust.films.models import Film
from filmtrust.films.selectors import film_or_404
from filmtrust.pages.base import MemberRequest, action, go_back, page_number, page_of_origin
from filmtrust.pages.cards import cards_for
from filmtrust.recommendations import selectors, services

PAGE_SIZE = 24


def dismissed(request: MemberRequest) -> HttpResponse:
    page = selectors.dismissed_films(request.user, page_number(request), PAGE_SIZE)
    return render(request, "discovery/dismissed.html", {"page": page, "cards": cards_for(request.user, page.items)})


@action
def dismiss(request: MemberRequest, film_id: int) -> HttpResponse:
    film = film_or_404(film_id)
    services.dismiss(request.user, film)
    if request.htmx:
        return _undo_bar(request, film)
    origin = urlsplit(page_of_origin(request) or reverse("picks"))
    query = QueryDict(origin.query, mutable=True)
    query["undo"] = str(film.pk)
    return redirect(origin._replace(query=query.urlencode()).geturl())


@action
def undo(request: MemberRequest, film_id: int) -> HttpResponse:
    services.undo_dismissal(request.user, film_or_404(film_id))
    return _undo_bar(request, None) if request.htmx else go_back(request)


def _undo_bar(request: MemberRequest, film: Film | None) -> HttpResponse:
    return trigger_client_event(render(request, "discovery/undo.html", {"dismissed": film}), "dismissed")
