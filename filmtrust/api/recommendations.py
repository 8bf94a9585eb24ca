from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from filmtrust.api.base import Input, MemberView, PageInput, film_json, paged
from filmtrust.core.paging import Page
from filmtrust.films.browsing import RUNTIMES, Wish
from filmtrust.films.facts import GENRES
from filmtrust.films.selectors import present_ids
from filmtrust.lookups.streaming import Services
from filmtrust.recommendations import selectors
from filmtrust.recommendations.predictions import Prediction

PAGE_SIZE = 20
MOST_FILMS = 200
KINDS = {"best": selectors.picks, "overlooked": selectors.overlooked, "overrated": selectors.overrated}


class FilmsInput(Input):
    film = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=2**63 - 1), min_length=1, max_length=MOST_FILMS
    )


class PicksInput(PageInput):
    kind = serializers.ChoiceField(list(KINDS), default="best")
    genre = serializers.ChoiceField(GENRES, required=False)
    decade = serializers.ChoiceField(range(1870, 2200, 10), required=False)
    runtime = serializers.ChoiceField(list(RUNTIMES), required=False)
    director = serializers.CharField(max_length=300, required=False)
    service = serializers.CharField(max_length=10, required=False)


class Recommendations(MemberView):
    def get(self, request: Request) -> Response:
        asked = PicksInput.read(request.query_params)
        page, choose = asked.pop("page"), KINDS[asked.pop("kind")]
        if service := asked.pop("service", None):
            asked["streaming"] = Services(self.member).streaming(service)
        advice = choose(self.member, page, PAGE_SIZE, Wish(**asked))
        return Response(
            {"fresh": advice.is_fresh, **paged(request, Page(advice.predictions, page, advice.has_more), _json)}
        )


class Predictions(MemberView):
    def get(self, request: Request) -> Response:
        ids = FilmsInput.read(request.query_params)["film"]
        present = present_ids(ids)
        if missing := set(ids) - present.keys():
            raise NotFound(f"There is no film {min(missing)}.")
        advice = selectors.predictions(self.member, [present[film] for film in ids])
        return Response({"fresh": advice.is_fresh, "results": list(map(_json, advice.predictions))})


def _json(prediction: Prediction) -> dict[str, Any]:
    return {
        "film": film_json(prediction.film),
        "predicted": prediction.stars,
        "range": prediction.range,
        "parts": prediction.parts or None,
        "network": prediction.network_stars,
        "friends": prediction.friends_stars,
        "average": prediction.average,
        "confidence": prediction.confidence,
        "sureness": prediction.sureness.label.lower(),
        "raters": prediction.raters,
        "reasons": [str(reason) for reason in prediction.reasons],
        "my_stars": prediction.own_stars,
    }
