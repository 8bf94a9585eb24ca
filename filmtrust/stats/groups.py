"""Totals, and films counted by what they have in common."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

from filmtrust.ratings.models import STARS
from filmtrust.ratings.selectors import Histogram
from filmtrust.stats.history import Watch, Watched

K = TypeVar("K")

MOST_SHOWN = 8
FEWEST_RATED = 3
"""For a genre, a country or a decade to be ranked by its stars."""
FEWEST_RATED_BY_DIRECTOR = 2


@dataclass(frozen=True)
class Group:
    name: str
    count: int
    rated: int = 0
    average: float | None = None


@dataclass(frozen=True)
class Ranking:
    total: int
    """The number of groups, shown or not."""
    most_seen: list[Group]
    highest_rated: list[Group]


@dataclass(frozen=True)
class Summary:
    """Of some films: all of a member's, or one year's."""

    films: int
    hours: int
    without_runtime: int
    rewatches: int
    ratings: Histogram
    genres: Ranking
    directors: Ranking
    countries: Ranking
    decades: dict[int, Group]
    """By their first years, in order."""
    favourite_decade: Group | None
    tags: list[Group]
    most_watched: list[Watched]


def summarise(films: Sequence[Watched], watches: Sequence[Watch]) -> Summary:
    by_decade = grouped(films, lambda watched: [watched.year // 10 * 10] if watched.year else [])
    decades = {start: group_of(f"{start}s", by_decade[start]) for start in sorted(by_decade)}
    repeated = sorted((one for one in films if one.times > 1), key=lambda one: (-one.times, -(one.stars or 0)))
    return Summary(
        films=len(films),
        hours=hours_of(films),
        without_runtime=sum(not watched.runtime for watched in films),
        rewatches=sum(watch.is_rewatch for watch in watches),
        ratings=Histogram(dict.fromkeys(STARS, 0) | Counter(_stars(films))),
        genres=_ranking(films, lambda watched: watched.genres),
        directors=_ranking(films, _directors, FEWEST_RATED_BY_DIRECTOR),
        countries=_ranking(films, lambda watched: [watched.country] if watched.country else []),
        decades=decades,
        favourite_decade=next(iter(_highest_rated(decades.values(), FEWEST_RATED)), None),
        tags=_tags(watches),
        most_watched=repeated[:6],
    )


def hours_of(films: Iterable[Watched]) -> int:
    return round(sum((watched.runtime or 0) * watched.times for watched in films) / 60)


def grouped(films: Iterable[Watched], keys: Callable[[Watched], Iterable[K]]) -> dict[K, list[Watched]]:
    groups = defaultdict(list)
    for watched in films:
        for key in keys(watched):
            groups[key].append(watched)
    return groups


def group_of(name: str, films: Sequence[Watched]) -> Group:
    stars = _stars(films)
    return Group(name, len(films), len(stars), fmean(stars) if stars else None)


def _stars(films: Iterable[Watched]) -> list[float]:
    return [watched.stars for watched in films if watched.stars]


def _directors(watched: Watched) -> set[str]:
    return set(map(str.strip, watched.director.split(","))) - {""}


def _ranking(films: Iterable[Watched], keys: Callable[[Watched], Iterable[str]], fewest: int = FEWEST_RATED) -> Ranking:
    groups = [group_of(name, some) for name, some in grouped(films, keys).items()]
    most_seen = sorted(groups, key=lambda group: (-group.count, -(group.average or 0), group.name))
    return Ranking(len(groups), most_seen[:MOST_SHOWN], _highest_rated(groups, fewest))


def _highest_rated(groups: Iterable[Group], fewest: int) -> list[Group]:
    enough = (group for group in groups if group.rated >= fewest)
    return sorted(enough, key=lambda group: (-(group.average or 0), -group.rated, group.name))[:MOST_SHOWN]


def _tags(watches: Iterable[Watch]) -> list[Group]:
    used = [tag for watch in watches for tag in watch.tags]
    spelling = {tag.casefold(): tag for tag in used}
    return [Group(spelling[key], count) for key, count in Counter(map(str.casefold, used)).most_common(20)]
