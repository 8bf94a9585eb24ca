"""The films on a list: adding, moving, annotating and removing them."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from filmtrust.core.errors import RefusedError
from filmtrust.core.paging import paged, rows_for
from filmtrust.core.prepared import fetch
from filmtrust.films.search import search_films
from filmtrust.films.selectors import film_or_404
from filmtrust.pages.base import (
    MemberRequest,
    action,
    next_page,
    page_number,
    refusal_shown_on,
    search_query,
)
from filmtrust.pages.journal.forms import ListForm, NoteForm, form_for
from filmtrust.pages.journal.lists import ITEMS_ON_A_PAGE, page_of_items
from filmtrust.ratings.lists import selectors, services

LISTS_ON_A_PAGE = 30


def arrange(request: MemberRequest, list_id: int) -> HttpResponse:
    film_list, query = selectors.editable_or_404(request.user, list_id), search_query(request)
    found = search_films(query, limit=6)
    notes = dict(film_list.items.filter(film__in=found).values_list("film", "note"))
    context = page_of_items(request, film_list)
    context |= {
        "rows": [(item, item.is_in_care_of(request.user)) for item in context["page"].items],
        "query": query,
        "found": [(film, notes.get(film.pk)) for film in found],
    }
    return render(request, "journal/arrange.html", context)


@action
def change(request: MemberRequest, list_id: int, film_id: int) -> HttpResponse:
    """Answers with the page that asked, of which htmx takes the parts that have changed."""
    film_list, film = selectors.editable_or_404(request.user, list_id), film_or_404(film_id)
    service = services.remove_from_list if request.POST.get("turn") == "off" else services.add_to_list
    service(request.user, film_list, film)
    return redirect(next_page(request, film_list.get_absolute_url()))


@action
def move(request: MemberRequest, list_id: int, film_id: int) -> HttpResponse:
    film_list, film = selectors.editable_or_404(request.user, list_id), film_or_404(film_id)
    try:
        where = {"by": int(request.POST["by"])} if "by" in request.POST else {"to": int(request.POST.get("to", ""))}
    except ValueError:
        raise RefusedError("A place on a list is a whole number.") from None
    place = services.move_film(request.user, film_list, film, **where)
    number = (place - 1) // ITEMS_ON_A_PAGE + 1
    return redirect(f"{reverse('arrange_list', args=[list_id])}?page={number}#item-{film_id}")


def note(request: MemberRequest, list_id: int, film_id: int) -> HttpResponse:
    film_list = selectors.editable_or_404(request.user, list_id)
    item = get_object_or_404(selectors.items_of(film_list), film=film_id)
    form = form_for(NoteForm, request.POST, item)
    if form.is_valid():
        with refusal_shown_on(form):
            services.write_note(request.user, film_list, item.film, form.cleaned_data["note"])
            return redirect(f"{next_page(request, film_list.get_absolute_url())}#item-{film_id}")
    return render(request, "journal/note.html", {"list": film_list, "film": item.film, "form": form})


def film_lists(request: MemberRequest, film_id: int) -> HttpResponse:
    """Puts one film on any of the member's lists, or on a new one."""
    member, film = request.user, film_or_404(film_id)
    form = ListForm(request.POST or None)
    del form.fields["description"], form.fields["is_ranked"]
    if form.is_valid():
        with refusal_shown_on(form):
            services.add_to_list(member, services.create_list(member, **form.cleaned_data), film)
            return redirect("film_lists", film_id)
    rows = rows_for(number := page_number(request), LISTS_ON_A_PAGE)
    page = paged(fetch(lambda: selectors.lists_for_film(member, film)[rows]), number, LISTS_ON_A_PAGE)
    return render(request, "journal/film_lists.html", {"film": film, "page": page, "form": form})
