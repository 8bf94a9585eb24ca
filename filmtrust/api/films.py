import msgspec
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from filmtrust.api.base import MemberView, PageInput, film_json, paged
from filmtrust.core.paging import Page, page_of
from filmtrust.films.browsing import ORDERS, RUNTIMES, Wish, browse, search_within
from filmtrust.films.facts import GENRES
from filmtrust.films.search import LONGEST_QUERY
from filmtrust.films.selectors import facts_of, film_or_404

PAGE_SIZE = 24


class FilmsInput(PageInput):
    q = serializers.CharField(max_length=LONGEST_QUERY, default="")
    order = serializers.ChoiceField(list(ORDERS), default="known")
    genre = serializers.ChoiceField(GENRES, required=False)
    decade = serializers.ChoiceField(range(1870, 2100, 10), required=False)
    runtime = serializers.ChoiceField(list(RUNTIMES), required=False)
    director = serializers.CharField(max_length=300, required=False)


class Films(MemberView):
    def get(self, request: Request) -> Response:
        asked = FilmsInput.read(request.query_params)
        query, order, number = asked.pop("q"), asked.pop("order"), asked.pop("page")
        if query:
            page = Page(search_within(Wish(**asked), query, PAGE_SIZE), 1, has_next=False)
        else:
            page = page_of(browse(Wish(**asked), order), number, PAGE_SIZE)
        return Response(paged(request, page, film_json))


class OneFilm(MemberView):
    def get(self, request: Request, film_id: int) -> Response:
        film = film_or_404(film_id)
        return Response(film_json(film) | msgspec.structs.asdict(facts_of([film.pk])[film.pk]))
