from dataclasses import dataclass

from django.utils import timezone

from filmtrust.accounts.models import Member, Viewer
from filmtrust.stats import review
from filmtrust.stats.crowd import Comparison, compare_with_crowd
from filmtrust.stats.dating import years_of
from filmtrust.stats.groups import Group, Summary, summarise
from filmtrust.stats.habits import Habits, habits_of
from filmtrust.stats.history import Watched, describe, history_of


@dataclass(frozen=True)
class Statistics:
    summary: Summary
    crowd: Comparison | None
    habits: Habits | None
    years: dict[int, int]
    """The number of films seen in each year that has any, from the earliest."""
    undated: int
    """The films that are in none of those years."""
    from_ratings: int
    """The films that are dated by a rating."""
    has_private: bool


@dataclass(frozen=True)
class YearInReview:
    number: int
    summary: Summary
    crowd: Comparison | None
    habits: Habits | None
    totals: review.Totals
    before: review.Totals | None
    """The year before, if it has any films. Beside the present year, only as far as today's date."""
    favourites: list[Watched]
    highlights: dict[str, Watched]
    milestones: list[review.Milestone]
    ages: list[Group]
    years: list[int]
    """All that have a review, from the earliest."""
    from_ratings: int
    has_private: bool


def statistics(viewer: Viewer, member: Member, *, shared_only: bool = False) -> Statistics:
    """Over all that the viewer may see."""
    history = history_of(viewer, member, shared_only=shared_only)
    describe(history.films)
    years = years_of(history)
    films = {year.number: {watch.watched for _, watch in year.watches} for year in years}
    return Statistics(
        summary=summarise(history.films, history.diary),
        crowd=compare_with_crowd(member, history.films),
        habits=habits_of((day for year in years for day, _ in year.watches), timezone.localdate()),
        years={number: len(some) for number, some in films.items()},
        undated=len(set(history.films).difference(*films.values())),
        from_ratings=sum(year.from_ratings for year in years),
        has_private=history.has_private,
    )


def year_in_review(viewer: Viewer, member: Member, number: int, *, shared_only: bool = False) -> YearInReview | None:
    """None for a year in which the viewer may see nothing."""
    history, today = history_of(viewer, member, shared_only=shared_only), timezone.localdate()
    years = {year.number: year for year in years_of(history)}
    if not (year := years.get(number)):
        return None
    last = years.get(number - 1)
    describe(watch.watched for _, watch in year.watches + (last.watches if last else []))
    films, before = review.films_of(year.watches), None
    if last:
        before = review.totals_of(review.up_to(last, today) if number == today.year else last.watches)
    return YearInReview(
        number=number,
        summary=summarise(films, [watch for _, watch in year.watches]),
        crowd=compare_with_crowd(member, films),
        habits=habits_of((day for day, _ in year.watches), today),
        totals=review.totals_of(year.watches),
        before=before,
        favourites=review.favourites(films),
        highlights=review.highlights(films, number),
        milestones=review.milestones(year),
        ages=review.ages(films, number),
        years=list(years),
        from_ratings=year.from_ratings,
        has_private=history.has_private,
    )
