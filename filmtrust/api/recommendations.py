from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from filmtrust.api.base import Input, MemberView, film_json
from filmtrust.core.links import full_url
from filmtrust.core.paging import LAST_PAGE
from filmtrust.films.selectors import films_in_order
from filmtrust.recommendations import selectors
from filmtrust.recommendations.predictions import Prediction

PAGE_SIZE = 20
MOST_FILMS = 200


class PageInput(Input):
    page = serializers.IntegerField(min_value=1, max_value=LAST_PAGE, default=1)


class FilmsInput(Input):
    film = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=2**63 - 1), min_length=1, max_length=MOST_FILMS
    )


class Recommendations(MemberView):
    def get(self, request: Request) -> Response:
        page = PageInput.read(request.query_params)["page"]
        advice = selectors.picks(self.member, page, PAGE_SIZE)
        following = full_url(request, f"{request.path}?page={page + 1}") if advice.has_more else None
        return Response({"fresh": advice.is_fresh, "next": following, "results": list(map(_json, advice.predictions))})


class Predictions(MemberView):
    def get(self, request: Request) -> Response:
        ids = FilmsInput.read(request.query_params)["film"]
        if missing := set(ids) - {film.pk for film in films_in_order(ids)}:
            raise NotFound(f"There is no film {min(missing)}.")
        advice = selectors.predictions(self.member, ids)
        return Response({"fresh": advice.is_fresh, "results": list(map(_json, advice.predictions))})


def _json(prediction: Prediction) -> dict[str, Any]:
    return {
        "film": film_json(prediction.film),
        "predicted": prediction.stars,
        "range": prediction.range,
        "parts": prediction.parts or None,
        "network": prediction.network_stars,
        "confidence": prediction.confidence,
        "sureness": prediction.sureness.label.lower(),
        "raters": prediction.raters,
        "reasons": [str(reason) for reason in prediction.reasons],
        "my_stars": prediction.own_stars,
    }
