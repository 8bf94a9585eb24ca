"""When a member watches."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import pairwise


@dataclass(frozen=True)
class Streak:
    length: int
    first: date
    last: date


@dataclass(frozen=True)
class Habits:
    days: dict[date, int]
    """The number of films on each day that had any."""
    months: list[int]
    weekdays: list[int]
    """From Monday."""
    busiest_day: tuple[date, int]
    daily_streak: Streak
    weekly_streak: Streak
    present_weeks: int
    """The length of a weekly streak that this week can still carry on, or 0."""


def habits_of(days: Iterable[date], today: date) -> Habits | None:
    counts = Counter(sorted(days))
    if not counts:
        return None
    months, weekdays = [0] * 12, [0] * 7
    for day, count in counts.items():
        months[day.month - 1] += count
        weekdays[day.weekday()] += count
    weekly = _streaks(counts, 7)
    is_alive = _period(today, 7) - _period(weekly[-1].last, 7) <= 1
    return Habits(
        days=dict(counts),
        months=months,
        weekdays=weekdays,
        busiest_day=counts.most_common(1)[0],
        daily_streak=max(_streaks(counts, 1), key=lambda streak: streak.length),
        weekly_streak=max(weekly, key=lambda streak: streak.length),
        present_weeks=weekly[-1].length if is_alive else 0,
    )


def _period(day: date, length: int) -> int:
    """Numbers days, or weeks that start on Monday."""
    return (day.toordinal() - 1) // length


def _streaks(days: Iterable[date], length: int) -> list[Streak]:
    """Each run of periods with a film in every one. The days are in order."""
    days = list(days)
    periods = [_period(day, length) for day in days]
    starts = [at for at, period in enumerate(periods) if not at or period - periods[at - 1] > 1]
    runs = pairwise([*starts, len(days)])
    return [Streak(periods[end - 1] - periods[start] + 1, days[start], days[end - 1]) for start, end in runs]
