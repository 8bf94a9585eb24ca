"""Picks and predictions, and what narrows them."""

from functools import partial
from typing import Any

from rest_framework.exceptions import NotFound
from rest_framework.serializers import BooleanField, CharField, DictField, FloatField, IntegerField, ListField
from rest_framework.serializers import SerializerMethodField as MethodField

from filmtrust.accounts.models import Member
from filmtrust.api.base import View, operation
from filmtrust.api.fields import Choice, FilmReply, Shape, film_id
from filmtrust.api.films import WishInput
from filmtrust.api.paging import PageQuery, paged
from filmtrust.core.paging import Page
from filmtrust.films.browsing import Wish
from filmtrust.films.selectors import film_or_404, present_ids
from filmtrust.lookups.streaming import Services
from filmtrust.recommendations import selectors, services
from filmtrust.recommendations.predictions import Prediction

MOST_FILMS = 200
KINDS = {"best": selectors.picks, "overlooked": selectors.overlooked, "overrated": selectors.overrated}


class StreamingWishInput(WishInput):
    service = CharField(max_length=10, required=False, help_text="`mine`, or an id from `services/`.")


class PicksQuery(StreamingWishInput, PageQuery):
    kind = Choice(KINDS, default="best")


class PredictionsQuery(Shape):
    film = ListField(child=film_id(), min_length=1, max_length=MOST_FILMS)


class PredictionReply(Shape):
    film = FilmReply()
    predicted = FloatField(source="stars", help_text="A film that you have rated has one too.")
    range = ListField(child=FloatField(), allow_null=True, help_text="Four ratings in five fall between these two.")
    parts = DictField(child=FloatField(), help_text="They add up to `predicted`. Only the blend has these, or a range.")
    network = FloatField(source="network_stars", allow_null=True, help_text="What your network says.")
    friends = FloatField(source="friends_stars", allow_null=True, help_text="What your friends gave it.")
    average = FloatField(allow_null=True, help_text="Among members, where enough have rated it.")
    confidence = FloatField(allow_null=True, help_text="From 0 to 1. Null where the answer is the baseline.")
    sureness = MethodField(help_text="`a guess`, `fairly sure` or `confident`.")
    raters = IntegerField(help_text="How many people in your network rated it.")
    reasons = ListField(child=CharField(), help_text="Sentences, as the site shows them.")
    my_stars = FloatField(source="own_stars", allow_null=True)

    def get_sureness(self, prediction: Prediction) -> str:
        return prediction.sureness.label.lower()


class PredictionsReply(Shape):
    fresh = BooleanField(help_text="False while one of your own changes is not yet reflected.")
    results = PredictionReply(many=True)


class PicksReply(PredictionsReply):
    next = CharField(allow_null=True)


class ServiceReply(Shape):
    id = IntegerField()
    name = CharField()
    mine = BooleanField()


class ServicesReply(Shape):
    results = ServiceReply(many=True)


class ServicesInput(Shape):
    mine = ListField(child=IntegerField(), max_length=services.MOST_SUBSCRIPTIONS)


def wish_of(member: Member, service: str = "", **filters: Any) -> Wish:
    return Wish(**filters, streaming=Services(member).streaming(service) if service else None)


class Picks(View):
    @operation(PicksReply, query=PicksQuery)
    def get(self, kind: str, **filters: Any) -> Any:
        """Your picks, best first

        Overlooked films are those that your friends love and the crowd does not. Overrated ones are acclaimed, and
        you will probably dislike them.
        """
        number, size = self.pager.place
        advice = KINDS[kind](self.member, number, size, wish_of(self.member, **filters))
        picks = self.pager.numbered(lambda *_: Page(advice.predictions, number, advice.has_more))
        return self.pager.reply(picks, fresh=advice.is_fresh)


class Predictions(View):
    @operation(PredictionsReply, query=PredictionsQuery)
    def get(self, film: list[int]) -> Any:
        """Explained predictions for up to 200 films, in the order asked

        There are none until a new member's first picks are ready.
        """
        present = present_ids(film)
        if missing := set(film) - present.keys():
            raise NotFound(f"There is no film {min(missing)}.")
        advice = selectors.predictions(self.member, [present[one] for one in film])
        return {"fresh": advice.is_fresh, "results": advice.predictions}


class Dismissals(View):
    @operation(paged(FilmReply), query=PageQuery)
    def get(self) -> Any:
        """The films that you are not interested in"""
        return self.pager.reply(self.pager.numbered(partial(selectors.dismissed_films, self.member)))


class Dismissal(View):
    @operation()
    def put(self, film_id: int) -> None:
        """Keep a film out of your picks"""
        services.dismiss(self.member, film_or_404(film_id))

    @operation()
    def delete(self, film_id: int) -> None:
        """Let it back in"""
        services.undo_dismissal(self.member, film_or_404(film_id))


class StreamingServices(View):
    @operation(ServicesReply)
    def get(self) -> Any:
        """The streaming services that the site knows of"""
        return self._offered()

    @operation(ServicesReply, body=ServicesInput)
    def put(self, mine: list[int]) -> Any:
        """Choose your services"""
        Services(self.member).subscribe(mine)
        return self._offered()

    def _offered(self) -> dict[str, Any]:
        known = Services(self.member)
        return {"results": [{"id": pk, "name": name, "mine": pk in known.own} for pk, name in known.names.items()]}
