from django.http import HttpResponse
from django.shortcuts import redirect, render

from filmtrust.core.paging import Page
from filmtrust.films.browsing import Order, browsed, search_within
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
from filmtrust.pages.wishes import BrowseForm
from filmtrust.recommendations import selectors as recommendations

PAGE_SIZE = 24


@open_to_visitors
def films(request: Request) -> HttpResponse:
    query, form, number = search_query(request), BrowseForm(request.GET), page_number(request)
    if query:
        page = Page(search_within(form.wish, query, PAGE_SIZE), 1, has_next=False)
    elif form.chosen:
        page = browsed(form.wish, Order(form.chosen.get("order", "known")), number, PAGE_SIZE)
    else:
        page = recommendations.well_known_films(number, PAGE_SIZE)
    context = {"query": query, "form": form, "page": page, "cards": cards_for(request.user, page.items)}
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
