"""A member's figures, over all that the reader may see."""

from typing import Any

from django.http import Http404
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateField,
    DictField,
    FloatField,
    IntegerField,
    ListField,
)

from filmtrust.api.base import View, operation
from filmtrust.api.fields import HistogramReply, Shape
from filmtrust.stats import selectors


class Pair(Shape):
    """Renders a tuple of two, as `first` and `second`."""

    def to_representation(self, instance: tuple[Any, Any]) -> dict[str, Any]:
        return super().to_representation({"first": instance[0], "second": instance[1]})


class StatisticsQuery(Shape):
    shared_only = BooleanField(default=False, help_text="Your own figures as others see them.")


class WatchedReply(Shape):
    id = IntegerField(help_text="The film's.")
    title = CharField()
    year = IntegerField(allow_null=True)
    runtime = IntegerField(allow_null=True)
    stars = FloatField(allow_null=True)
    times = IntegerField()


class GroupReply(Shape):
    name = CharField()
    count = IntegerField()
    rated = IntegerField()
    average = FloatField(allow_null=True)


class RankingReply(Shape):
    total = IntegerField()
    most_seen = GroupReply(many=True)
    highest_rated = GroupReply(many=True)


class SummaryReply(Shape):
    films = IntegerField()
    hours = IntegerField()
    without_runtime = IntegerField()
    rewatches = IntegerField()
    ratings = HistogramReply()
    genres = RankingReply()
    directors = RankingReply()
    countries = RankingReply()
    decades = DictField(child=GroupReply())
    favourite_decade = GroupReply(allow_null=True)
    tags = GroupReply(many=True)
    most_watched = WatchedReply(many=True)


class GapReply(Shape):
    stars = FloatField()
    crowd = FloatField()
    count = IntegerField(help_text="A film's other raters, or else a number of films.")


class FilmGapReply(Pair):
    film = WatchedReply(source="first")
    gap = GapReply(source="second")


class GenreGapReply(Pair):
    genre = CharField(source="first")
    gap = GapReply(source="second")


class VerdictReply(Shape):
    overall = GapReply()
    generosity = CharField()
    independence = CharField()
    distance = FloatField(help_text="From the others' average, on an average film.")
    usual_distance = FloatField(help_text="The same for those others.")
    agreement = FloatField(help_text="The share of films within half a star.")


class CrowdReply(Shape):
    films = IntegerField()
    own_spread = ListField(child=FloatField(), help_text="The share of films at each half star.")
    crowd_spread = ListField(child=FloatField())
    verdict = VerdictReply(allow_null=True)
    loved_more = FilmGapReply(many=True)
    loved_less = FilmGapReply(many=True)
    genres = GenreGapReply(many=True)


class StreakReply(Shape):
    length = IntegerField()
    first = DateField()
    last = DateField()


class DayReply(Pair):
    day = DateField(source="first")
    films = IntegerField(source="second")


class HabitsReply(Shape):
    days = DictField(child=IntegerField(), help_text="Films, by date.")
    months = ListField(child=IntegerField())
    weekdays = ListField(child=IntegerField(), help_text="From Monday.")
    busiest_day = DayReply()
    daily_streak = StreakReply()
    weekly_streak = StreakReply()
    present_weeks = IntegerField()


class FiguresReply(Shape):
    summary = SummaryReply()
    crowd = CrowdReply(allow_null=True)
    habits = HabitsReply(allow_null=True)
    from_ratings = IntegerField(help_text="The films that are dated by a rating.")
    has_private = BooleanField(help_text="Whether your own private entries are counted.")


class StatisticsReply(FiguresReply):
    years = DictField(child=IntegerField(), help_text="Films, by year.")
    undated = IntegerField()


class TotalsReply(Shape):
    films = IntegerField()
    hours = IntegerField()
    days = IntegerField()
    average = FloatField(allow_null=True)


class MilestoneReply(Shape):
    number = IntegerField()
    day = DateField()
    film = WatchedReply(source="watched")


class YearReply(FiguresReply):
    year = IntegerField(source="number")
    totals = TotalsReply()
    before = TotalsReply(allow_null=True, help_text="The year before. Beside the present one, as far as today's date.")
    favourites = WatchedReply(many=True)
    highlights = DictField(child=WatchedReply())
    milestones = MilestoneReply(many=True)
    ages = GroupReply(many=True)
    years = ListField(child=IntegerField())


class Statistics(View):
    @operation(StatisticsReply, query=StatisticsQuery)
    def get(self, username: str, shared_only: bool) -> Any:
        """Someone's statistics"""
        return selectors.statistics(self.member, self.profile(username), shared_only=shared_only)


class Year(View):
    @operation(YearReply, query=StatisticsQuery)
    def get(self, username: str, year: int, shared_only: bool) -> Any:
        """Someone's year in review, if it has any films"""
        if found := selectors.year_in_review(self.member, self.profile(username), year, shared_only=shared_only):
            return found
        raise Http404
