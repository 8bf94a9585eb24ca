from django.http import Http404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from filmtrust.api.base import Input, MemberView, NumberField, film_json
from filmtrust.films.models import Film
from filmtrust.films.selectors import film_or_404
from filmtrust.ratings import services
from filmtrust.ratings.models import Rating
from filmtrust.ratings.selectors import own_rating


class RatingInput(Input):
    stars = NumberField()
    private = serializers.BooleanField(allow_null=True, default=None)


class OwnRating(MemberView):
    def get(self, request: Request, film_id: int) -> Response:
        film = film_or_404(film_id)
        if rating := own_rating(self.member, film):
            return _response(film, rating)
        raise Http404

    def put(self, request: Request, film_id: int) -> Response:
        film = film_or_404(film_id)
        return _response(film, services.rate(self.member, film, **RatingInput.read(request.data)))

    def delete(self, request: Request, film_id: int) -> Response:
        services.unrate(self.member, film_or_404(film_id))
        return Response(status=204)


def _response(film: Film, rating: Rating) -> Response:
    return Response(
        {"film": film_json(film), "stars": rating.stars, "private": rating.private, "rated_at": rating.rated_at}
    )
