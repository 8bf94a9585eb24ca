from django.core.files.storage import storages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, re_path
from django.views.decorators.cache import cache_control

from filmtrust.core.finding import fetch_or_404
from filmtrust.films.selectors import genres_of, listed_films
from filmtrust.lookups import selectors, services
from filmtrust.lookups.listings import POSTER_NAME
from filmtrust.lookups.models import Search, Service
from filmtrust.pages.base import MemberRequest, Request, action, open_to_visitors, render_page, search_query

MONTH = 30 * 24 * 3600


@action
def start(request: MemberRequest) -> HttpResponse:
    return redirect("lookup", services.start_search(request.user, search_query(request)).pk)


def results(request: MemberRequest, search_id: int) -> HttpResponse:
    search = _search(request, search_id)
    if search.is_pending and request.htmx and "polling" in request.GET:
        return HttpResponse(status=204)
    finds = selectors.finds_of(search) if search.page > 1 or not search.is_pending else []
    context = {"search": search, "finds": finds, "credit_tmdb": any(find.service == Service.TMDB for find in finds)}
    response = render_page(request, "lookups/search.html", "results", context)
    if search.is_pending and not request.htmx:
        response["Refresh"] = "2"
    return response


@action
def more(request: MemberRequest, search_id: int) -> HttpResponse:
    services.extend_search(_search(request, search_id))
    return redirect("lookup", search_id)


@action
def add(request: MemberRequest, search_id: int, position: int) -> HttpResponse:
    return redirect("film", services.add_found(_search(request, search_id), position))


def details(request: MemberRequest, film_id: int) -> HttpResponse:
    """A POST asks for a film's details. The page then polls here, and is sent them once the worker is done."""
    film = fetch_or_404(lambda: listed_films().filter(pk=film_id))
    if request.method == "POST" and selectors.is_due(film):
        services.request_details(film.pk)
    if not request.htmx:
        return redirect(film)
    if not selectors.is_being_fetched(film):
        return render(request, "lookups/fetched.html", {"film": film, "genres": genres_of(film), "asked": True})
    return (
        render(request, "lookups/fetching.html", {"film": film})
        if request.method == "POST"
        else HttpResponse(status=204)
    )


@open_to_visitors
@cache_control(private=True, max_age=MONTH, immutable=True)
def poster(request: Request, name: str) -> HttpResponse:
    try:
        with storages["posters"].open(name) as image:
            return HttpResponse(image.read(), content_type=f"image/{name.rpartition('.')[2]}")
    except FileNotFoundError:
        raise Http404 from None


def _search(request: MemberRequest, search_id: int) -> Search:
    return get_object_or_404(Search.objects.visible_to(request.user), pk=search_id)


urlpatterns = [
    path("lookups/", start, name="start_lookup"),
    path("lookups/<int:search_id>/", results, name="lookup"),
    path("lookups/<int:search_id>/more/", more, name="extend_lookup"),
    path("lookups/<int:search_id>/add/<int:position>/", add, name="add_found"),
    path("films/<int:film_id>/details/", details, name="film_details"),
    re_path(rf"^posters/(?P<name>{POSTER_NAME})$", poster, name="poster"),
]
