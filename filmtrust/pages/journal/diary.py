from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from filmtrust.core.prepared import fetch
from filmtrust.films.models import Film
from filmtrust.films.search import search_films
from filmtrust.films.selectors import film_or_404
from filmtrust.pages.base import (
    MemberRequest,
    Request,
    action,
    member_or_404,
    next_page,
    open_to_visitors,
    page_number,
    refusal_shown_on,
    render_page,
    search_query,
)
from filmtrust.pages.journal.forms import ViewingForm, form_for
from filmtrust.pages.journal.tabs import render_tab
from filmtrust.ratings.diary import selectors, services
from filmtrust.ratings.models import Review

PAGE_SIZE = 50


@open_to_visitors
def diary(request: Request, username: str) -> HttpResponse:
    member, tag = member_or_404(request, username), request.GET.get("tag", "").replace("\0", "")
    year, film_id = _number(request, "year"), _number(request, "film")
    film = film_or_404(film_id) if film_id else None
    found = selectors.diary(request.user, member, page_number(request), PAGE_SIZE, year=year, tag=tag, film=film)
    context = {"diary": found, "page": found.page, "year": year, "tag": tag, "only": film}
    return render_tab(request, member, "journal/diary.html", context)


def choose_film(request: MemberRequest) -> HttpResponse:
    query = search_query(request)
    return render_page(
        request, "journal/choose.html", "results", {"query": query, "films": search_films(query, limit=12)}
    )


def log(request: MemberRequest, film_id: int) -> HttpResponse:
    member, film = request.user, film_or_404(film_id)
    is_rewatch = bool(fetch(lambda: selectors.diary_entries(member, member, film).values("pk")[:1]))
    form = form_for(
        ViewingForm, request.POST, None, watched_on=timezone.localdate(), is_rewatch=is_rewatch, as_rating=True
    )
    if not form.is_bound:
        form.fields["watched_on"].widget.attrs["data-today"] = True
    if form.is_valid():
        with refusal_shown_on(form):
            services.log_viewing(member, film, services.Log(**form.cleaned_data))
            return _leave(request, film)
    return render(request, "journal/viewing_form.html", {"film": film, "form": form})


def edit(request: MemberRequest, viewing_id: int) -> HttpResponse:
    viewing = get_object_or_404(request.user.viewings, pk=viewing_id)
    review = Review.objects.filter(viewing=viewing).first() or Review()
    form = form_for(ViewingForm, request.POST, viewing, review=review.text, has_spoilers=review.has_spoilers)
    if form.is_valid():
        with refusal_shown_on(form):
            services.edit_viewing(request.user, viewing, services.Log(**form.cleaned_data))
            return _leave(request, viewing.film)
    context = {"film": viewing.film, "form": form, "viewing": viewing, "review": review}
    return render(request, "journal/viewing_form.html", context)


@action
def delete(request: MemberRequest, viewing_id: int) -> HttpResponse:
    viewing = get_object_or_404(request.user.viewings, pk=viewing_id)
    review = services.delete_viewing(request.user, viewing)
    messages.success(request, "The entry is deleted." + " Its review is still among your reviews." * bool(review))
    return redirect(next_page(request, viewing.film.get_absolute_url()))


def _leave(request: Request, film: Film) -> HttpResponse:
    return redirect(next_page(request, f"{film.get_absolute_url()}#viewings"))


def _number(request: Request, name: str) -> int | None:
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 12 else None
