from django.http import HttpResponse
from django.shortcuts import redirect, render

from filmtrust.core.paging import Page
from filmtrust.films.search import search_films
from filmtrust.films.services import AlreadyListedError, add_film
from filmtrust.pages.base import (
    MemberRequest,
    Request,
    open_to_visitors,
    page_number,
    render_page,
    search_query,
)
from filmtrust.pages.cards import cards_for
from filmtrust.pages.forms import FilmForm
from filmtrust.recommendations import selectors as recommendations


@open_to_visitors
def films(request: Request) -> HttpResponse:
    query = search_query(request)
    page = Page(search_films(query), 1, False) if query else recommendations.well_known_films(page_number(request), 24)
    context = {"query": query, "page": page, "cards": cards_for(request.user, page.items)}
    return render_page(request, "films/films.html", "results", context)


@open_to_visitors
def suggestions(request: Request) -> HttpResponse:
    query = search_query(request)
    return render(request, "films/suggestions.html", {"query": query, "films": search_films(query, limit=6)})


def add(request: MemberRequest) -> HttpResponse:
    form = FilmForm(request.POST or None, initial={"title": search_query(request)})
    existing = None
    if form.is_valid():
        try:
            return redirect(add_film(form.instance, form.cleaned_data["genres"]))
        except AlreadyListedError as error:
            existing = error.film
    return render(request, "films/add.html", {"form": form, "existing": existing})
