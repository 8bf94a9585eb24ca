"""Totals, and films counted by what they have in common."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from filmtrust.ratings.models import STARS
from filmtrust.ratings.selectors import Histogram
from filmtrust.stats.history import Watch, Watched
from recommender.arrays import Ints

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
    by_decade = defaultdict(list)
    for watched in films:
        if watched.year:
            by_decade[watched.year // 10 * 10].append(watched)
    decades = {start: group_of(f"{start}s", by_decade[start]) for start in sorted(by_decade)}
    repeated = sorted((one for one in films if one.times > 1), key=lambda one: (-one.times, -(one.stars or 0)))
    return Summary(
        films=len(films),
        hours=hours_of(films),
        without_runtime=sum(not watched.runtime for watched in films),
        rewatches=sum(watch.is_rewatch for watch in watches),
        ratings=Histogram(dict.fromkeys(STARS, 0) | Counter(_stars(films))),
        genres=_ranking([(genre, one.stars) for one in films for genre in one.genres]),
        directors=_ranking(
            [(name, one.stars) for one in films for name in _directors(one.director)], FEWEST_RATED_BY_DIRECTOR
        ),
        countries=_ranking([(one.country, one.stars) for one in films if one.country]),
        decades=decades,
        favourite_decade=next(iter(_highest_rated(decades.values(), FEWEST_RATED)), None),
        tags=_tags(watches),
        most_watched=repeated[:6],
    )


def hours_of(films: Iterable[Watched]) -> int:
    return round(sum((watched.runtime or 0) * watched.times for watched in films) / 60)


def group_of(name: str, films: Sequence[Watched]) -> Group:
    stars = _stars(films)
    return Group(name, len(films), len(stars), fmean(stars) if stars else None)


def _stars(films: Iterable[Watched]) -> list[float]:
    return [watched.stars for watched in films if watched.stars]


def _directors(credit: str) -> Iterable[str]:
    return set(map(str.strip, credit.split(","))) - {""} if "," in credit else filter(None, [credit.strip()])


def _ranking(rows: list[tuple[str, float | None]], fewest: int = FEWEST_RATED) -> Ranking:
    """From each film's groups, with its stars. There may be thousands, of which few are shown."""
    names = sorted({name for name, _ in rows})  # ties keep this order
    numbers = {name: number for number, name in enumerate(names)}
    groups, stars = (
        np.array([numbers[name] for name, _ in rows], int),
        np.array([stars or 0 for _, stars in rows], float),
    )
    counts, rated = np.bincount(groups), np.bincount(groups, stars > 0)
    averages = np.bincount(groups, stars) / np.maximum(rated, 1)

    def first(order: Ints) -> list[Group]:
        return [
            Group(names[at], int(counts[at]), int(rated[at]), float(averages[at]) or None) for at in order[:MOST_SHOWN]
        ]

    best = np.lexsort((-rated, -averages))
    return Ranking(len(names), first(np.lexsort((-averages, -counts))), first(best[rated[best] >= fewest]))


def _highest_rated(groups: Iterable[Group], fewest: int) -> list[Group]:
    enough = (group for group in groups if group.rated >= fewest)
    return sorted(enough, key=lambda group: (-(group.average or 0), -group.rated, group.name))[:MOST_SHOWN]


def _tags(watches: Iterable[Watch]) -> list[Group]:
    used = [tag for watch in watches for tag in watch.tags]
    spelling = {tag.casefold(): tag for tag in used}
    return [Group(spelling[key], count) for key, count in Counter(map(str.casefold, used)).most_common(20)]
