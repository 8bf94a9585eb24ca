"""What sets one year apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from filmtrust.stats.dating import Dated, Year
from filmtrust.stats.groups import Group, group_of, hours_of
from filmtrust.stats.history import Watched, by_film

LIKED_FROM = 3.5
MILESTONES = (10, 25, 50, 100, 150, 200, 250, 300, 365, 500, 750, 1000)


@dataclass(frozen=True)
class Totals:
    films: int
    hours: int
    days: int
    average: float | None


@dataclass(frozen=True)
class Milestone:
    number: int
    day: date
    watched: Watched


def films_of(watches: Sequence[Dated]) -> list[Watched]:
    """Each film with how often it was seen then, and the last stars it was given then, or else its rating."""
    films = []
    for watched, some in by_film(watch for _, watch in watches).items():
        stars = next((watch.stars for watch in reversed(some) if watch.stars), watched.stars)
        is_same = (stars, len(some)) == (watched.stars, watched.times)
        films.append(watched if is_same else replace(watched, stars=stars, times=len(some)))
    return films


def totals_of(watches: Sequence[Dated]) -> Totals:
    films = films_of(watches)
    return Totals(len(films), hours_of(films), len({day for day, _ in watches}), group_of("", films).average)


def up_to(year: Year, today: date) -> list[Dated]:
    """An earlier year, as far as the same day."""
    return [dated for dated in year.watches if (dated.day.month, dated.day.day) <= (today.month, today.day)]


def favourites(films: Sequence[Watched]) -> list[Watched]:
    """Ties go to the film seen more often, then to the one seen first."""
    liked = (watched for watched in films if (watched.stars or 0) >= LIKED_FROM)
    return sorted(liked, key=lambda watched: (-(watched.stars or 0), -watched.times))[:6]


def milestones(year: Year) -> list[Milestone]:
    """The first viewing, the last, and the four latest round numbers between."""
    count = len(year.watches)
    numbers = {1, *[number for number in MILESTONES if number < count][-4:], count}
    return [Milestone(n, year.watches[n - 1].day, year.watches[n - 1].watch.watched) for n in sorted(numbers)]


def highlights(films: Sequence[Watched], year: int) -> dict[str, Watched]:
    """The films that hold a record. It takes a few films to make one."""
    if len(films) < 3:
        return {}
    timed, dated = [one for one in films if one.runtime], [one for one in films if one.year]
    disliked = [one for one in films if one.stars and one.stars <= 2.5]
    holders = {
        "best_new": next(iter(favourites([one for one in dated if (one.year or 0) >= year])), None),
        "most_watched": max((one for one in films if one.times > 1), key=lambda one: one.times, default=None),
        "oldest": min(dated, key=lambda one: one.year or 0, default=None),
        "longest": max(timed, key=lambda one: one.runtime or 0, default=None),
        "shortest": min(timed, key=lambda one: one.runtime or 0) if len(timed) > 1 else None,
        "least_liked": min(disliked, key=lambda one: one.stars or 0, default=None),
    }
    return {record: watched for record, watched in holders.items() if watched}


def ages(films: Sequence[Watched], year: int) -> list[Group]:
    """New releases against older films."""
    spans = {"New releases": range(year, 10_000), "Up to ten years old": range(year - 10, year)}
    spans["Older"] = range(year - 10)
    return [group_of(name, [one for one in films if one.year and one.year in span]) for name, span in spans.items()]
