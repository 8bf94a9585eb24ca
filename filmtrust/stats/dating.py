"""Decides which dates to believe."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from filmtrust.stats.history import History, Watch

MOST_ENTRIES_A_DAY = 30
"""A programme of shorts can fill a day. More than this is an import that stamped everything with one date."""
MOST_RATINGS_A_DAY = 5
"""More than this is someone rating films from memory."""


class Dated(NamedTuple):
    day: date
    watch: Watch


@dataclass(frozen=True)
class Year:
    number: int
    watches: list[Dated]
    """From the earliest."""
    from_ratings: int
    """How many of them are dated by a rating."""


def years_of(history: History) -> list[Year]:
    """The years with something in them, from the earliest.

    A film with no date in the diary counts on the day it was rated, but only in a year that has more such films
    than diary entries. Someone who keeps a diary and rates a film without logging it probably saw it long ago.
    """
    logged = _by_year(history.diary, MOST_ENTRIES_A_DAY)
    in_diary = {watch.watched for watches in logged.values() for _, watch in watches}
    unlogged = (Watch(watched, watched.rated_on) for watched in history.films if watched not in in_diary)
    rated = _by_year(unlogged, MOST_RATINGS_A_DAY)
    years = []
    for number in sorted(logged.keys() | rated.keys()):
        stand_ins = rated[number] if len(rated[number]) > len(logged[number]) else []
        years.append(Year(number, sorted(logged[number] + stand_ins, key=lambda dated: dated.day), len(stand_ins)))
    return years


def _by_year(watches: Iterable[Watch], most_a_day: int) -> defaultdict[int, list[Dated]]:
    dated = [Dated(watch.day, watch) for watch in watches if watch.day]
    on_day = Counter(day for day, _ in dated)
    years = defaultdict(list)
    for one in dated:
        if on_day[one.day] <= most_a_day:
            years[one.day.year].append(one)
    return years
