"""How your taste compares with other people's, and who to follow."""

from functools import partial
from typing import Any

from django.http import Http404
from rest_framework.serializers import BooleanField, CharField, DictField, FloatField, IntegerField

from filmtrust.accounts.models import Member
from filmtrust.affinity import services
from filmtrust.affinity.comparison import compare, loved_and_unseen, rated_by_both
from filmtrust.affinity.levels import suggested_level
from filmtrust.affinity.models import Advice
from filmtrust.affinity.network import network_of
from filmtrust.affinity.pairs import Pairs, pairs_with
from filmtrust.affinity.people import people_to_follow
from filmtrust.affinity.records import standing_of, standings
from filmtrust.api.base import View, operation
from filmtrust.api.fields import Choice, FilmReply, MemberReply, Shape
from filmtrust.api.paging import PageQuery, paged
from filmtrust.films.selectors import films_in_order

MOST_LOVED = 12
MOST_SUGGESTED = 18
NUDGES = (Advice.TRUST_MORE.value, Advice.TRUST_LESS.value)


class RatedByBothReply(Shape):
    film = FilmReply()
    mine = FloatField()
    theirs = FloatField()


class AgreementReply(Shape):
    films = IntegerField()
    close = IntegerField(help_text="How many of them you rated within half a star.")
    gap = FloatField(help_text="The mean difference, in stars.")
    lean = FloatField(help_text="How much higher they rate, on average.")


class ExtremeReply(Shape):
    films = IntegerField()
    shared = IntegerField(help_text="How many of them they felt the same way about.")
    examples = RatedByBothReply(many=True)


class ComparisonReply(Shape):
    overall = AgreementReply()
    favourites = ExtremeReply()
    least_favourites = ExtremeReply()
    largest_disagreement = RatedByBothReply(allow_null=True)
    genres = DictField(child=AgreementReply())


class RecordReply(Shape):
    verdict = CharField(source="verdict.value")
    evidence = IntegerField(help_text="From 1 to 3.")
    miss = FloatField(help_text="How far your rating was from theirs, on average.")
    crowd_miss = FloatField()
    partings = IntegerField(help_text="The films on which they parted from the crowd.")
    followed = IntegerField(help_text="Those on which you took their side.")


class StandingReply(Shape):
    member = MemberReply()
    films = IntegerField()
    record = RecordReply(allow_null=True)
    nudge = Choice(NUDGES, allow_null=True, help_text="Whether the record suggests trusting them more, or less.")


class LovedReply(Shape):
    film = FilmReply()
    theirs = FloatField()


class TogetherReply(Shape):
    comparison = ComparisonReply(allow_null=True)
    standing = StandingReply()
    suggested_level = IntegerField(allow_null=True)
    loved = LovedReply(many=True, help_text="Films that they love and you have not seen.")


class BothRatedQuery(PageQuery):
    order = Choice(("apart", "closest"), default="apart")


class NudgeInput(Shape):
    nudge = Choice(NUDGES)


class SuggestionReply(Shape):
    member = MemberReply()
    ratings = IntegerField()
    shared = IntegerField(help_text="How many films you have both rated.")
    agreement = AgreementReply(allow_null=True)
    both_love = FilmReply(many=True)
    introducers = MemberReply(many=True, help_text="The first few of your friends who follow them.")
    more_introducers = IntegerField()
    follows_me = BooleanField(source="is_follower")


class NetworkQuery(PageQuery):
    limit = None  # type: ignore[assignment]
    trust = BooleanField(default=False, help_text="Adds your own trust, in words.")


class NodeReply(Shape):
    member = MemberReply()
    follows_me = BooleanField(source="is_follower")
    follows = MemberReply(many=True, help_text="Among the others on this page.")
    trust = Choice(("low", "middling", "high", "distrust"), allow_blank=True)


class NetworkReply(Shape):
    next = CharField(allow_null=True)
    results = NodeReply(many=True, help_text="Your friends.")
    further = NodeReply(many=True, help_text="The people whom most of them follow.")


class PairView(View):
    def pairs(self, username: str) -> tuple[Member, Pairs]:
        if (other := self.profile(username)) == self.member:
            raise Http404
        return other, pairs_with(self.member, [other.pk])[other.pk]


class Together(PairView):
    @operation(TogetherReply)
    def get(self, username: str) -> Any:
        """You and them"""
        other, pairs = self.pairs(username)
        loved = loved_and_unseen(self.member, other, MOST_LOVED)
        return {
            "comparison": compare(pairs),
            "standing": standing_of(self.member, other, pairs),
            "suggested_level": suggested_level(self.member, other, pairs),
            "loved": [{"film": film, "theirs": loved[film.pk]} for film in films_in_order(loved)],
        }


class BothRated(PairView):
    @operation(paged(RatedByBothReply), query=BothRatedQuery)
    def get(self, username: str, order: str) -> Any:
        """The films that you have both rated"""
        page_at = partial(rated_by_both, self.pairs(username)[1], closest_first=order == "closest")
        return self.pager.reply(self.pager.numbered(page_at))


class TrackRecords(View):
    @operation(paged(StandingReply), query=PageQuery)
    def get(self) -> Any:
        """Your friends, from the best guide down"""
        return self.pager.reply(self.pager.among(standings(self.member), lambda standing: standing.friend.pk))


class Nudge(View):
    @operation(body=NudgeInput)
    def post(self, username: str, nudge: str) -> None:
        """Dismiss a nudge about a friend"""
        services.dismiss(self.member, self.profile(username), nudge)


class Suggestions(View):
    @operation(paged(SuggestionReply), query=PageQuery)
    def get(self) -> Any:
        """People to follow"""
        found = people_to_follow(self.member, MOST_SUGGESTED)
        return self.pager.reply(self.pager.among(found, lambda suggestion: suggestion.member.pk))


class Dismissed(View):
    @operation()
    def delete(self, username: str | None = None) -> None:
        """Let people be suggested again: all of them, unless the path names one"""
        services.suggest_again(self.member, self.profile(username) if username else None)


class OneDismissed(Dismissed):
    @operation()
    def put(self, username: str) -> None:
        """Stop someone being suggested"""
        services.dismiss(self.member, self.profile(username), Advice.FOLLOW)


class Network(View):
    @operation(NetworkReply, query=NetworkQuery)
    def get(self, trust: bool) -> Any:
        """Who follows whom around you, a drawing's worth at a time"""
        network = network_of(self.member, self.pager.place[0], with_trust=trust)
        return self.pager.reply(self.pager.numbered(lambda *_: network.friends), further=network.further)
