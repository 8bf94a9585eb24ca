from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from filmtrust.api.base import Input, MemberView, film_json
from filmtrust.films.search import LONGEST_QUERY, search_films


class SearchInput(Input):
    q = serializers.CharField(max_length=LONGEST_QUERY)


class FilmSearch(MemberView):
    def get(self, request: Request) -> Response:
        return Response({"results": list(map(film_json, search_films(SearchInput.read(request.query_params)["q"])))})
