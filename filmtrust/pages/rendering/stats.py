"""Draws a member's statistics. Widths are percentages, so that a chart's text keeps its size on any screen."""

import calendar
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import accumulate
from typing import Any

from django.template.defaultfilters import pluralize
from django.utils.html import format_html_join
from django.utils.safestring import SafeString, mark_safe

from filmtrust.pages.rendering.drawing import drawn_by
from filmtrust.pages.rendering.text import tenths
from filmtrust.ratings.models import STARS
from filmtrust.ratings.selectors import Histogram
from filmtrust.stats.crowd import Comparison, Gap
from filmtrust.stats.groups import Group

HEADROOM = 20
"""Above the tallest column, for its number."""
MOST_COLUMNS = 14
DAY = 20
"""The distance between days in a calendar."""


def times(count: int) -> str:
    return "twice" if count == 2 else f"{count:,} times"


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{suffix}"


def change(now: float, before: float) -> str:
    """Stars change by tenths, and counts by whole numbers."""
    gap = round(float(tenths(now)) - float(tenths(before)), 1)
    amount = f"{abs(gap):.1f}" if isinstance(now, float) else f"{abs(gap):,.0f}"
    return f"{'Up' if gap > 0 else 'Down'} {amount}" if gap else "No change"


def percent(share: float) -> str:
    return f"{share:.0%}"


def along_scale(stars: float) -> str:
    """A place on a line from no stars to five."""
    return f"{20 * stars:.1f}%"


@drawn_by("stats/charts/columns.html")
def month_chart(counts: Sequence[int]) -> dict[str, Any]:
    return _columns([(name, name[0], count) for name, count in zip(calendar.month_name[1:], counts, strict=True)])


@drawn_by("stats/charts/columns.html")
def weekday_chart(counts: Sequence[int]) -> dict[str, Any]:
    return _columns([(name, name[:3], count) for name, count in zip(calendar.day_name, counts, strict=True)])


@drawn_by("stats/charts/columns.html")
def year_chart(years: Mapping[int, int]) -> dict[str, Any]:
    """The latest years, with any empty ones between."""
    last = max(years)
    span = range(min(year for year in years if year > last - MOST_COLUMNS), last + 1)
    return _columns([(str(y), str(y) if len(span) < 9 else f"’{y % 100:02}", years.get(y, 0)) for y in span])


@drawn_by("stats/charts/columns.html")
def decade_chart(decades: Mapping[int, Group]) -> dict[str, Any]:
    span = range(min(decades), max(decades) + 1, 10)
    groups = [decades.get(start, Group(f"{start}s", 0)) for start in span]
    labels = [f"{start}s" if len(span) < 8 else _short_decade(start, span) for start in span]
    chart = _columns([(group.name, label, group.count) for group, label in zip(groups, labels, strict=True)])
    for column, group in zip(chart["columns"], groups, strict=True):
        column["average"] = group.average
    return chart | {"has_averages": any(group.average for group in groups)}


@drawn_by("stats/charts/columns.html")
def ratings_chart(ratings: Histogram) -> dict[str, Any]:
    return _columns([(f"{stars:g} stars", _short(stars), count) for stars, count in ratings.counts.items()])


def _columns(values: Sequence[tuple[str, str, int]]) -> dict[str, Any]:
    """From each column's name, label and count."""
    most, step = max(count for _, _, count in values), 100 / len(values)
    width = min(step * 0.72, 14)
    columns = [
        {"name": name, "label": label, "count": count, "is_top": count == most, "average": None}
        | {"middle": f"{(at + 0.5) * step:.2f}%"}
        | _column((at + 0.5) * step - width / 2, width, count / most)
        for at, (name, label, count) in enumerate(values)
    ]
    return {"columns": columns, "has_averages": False}


def _column(left: float, width: float, share: float, tallest: int = 110) -> dict[str, Any]:
    height = max(2, round(tallest * share)) if share else 0
    return {"x": f"{left:.2f}%", "width": f"{width:.2f}%", "y": HEADROOM + tallest - height, "height": height}


def _short_decade(start: int, span: range) -> str:
    return str(start) if start == span[0] or start % 100 == 0 else f"’{start % 100}"


def _short(stars: float) -> str:
    return f"{int(stars) or ''}{'½' * (stars % 1 > 0)}"


@drawn_by("stats/charts/spread.html")
def spread_chart(crowd: Comparison, who: str) -> dict[str, Any]:
    most = max(*crowd.own_spread, *crowd.crowd_spread)
    pairs = [
        {"stars": f"{stars:g}", "label": _short(stars), "middle": f"{10 * at + 5}%"}
        | {"own": _column(10 * at + 1.2, 3.6, own / most, 180) | {"share": own}}
        | {"crowd": _column(10 * at + 5.2, 3.6, others / most, 180) | {"share": others}}
        for at, (stars, own, others) in enumerate(zip(STARS, crowd.own_spread, crowd.crowd_spread, strict=True))
    ]
    return {"pairs": pairs, "who": who, "most": most}


@drawn_by("stats/charts/bars.html")
def bar_chart(groups: Sequence[Group], caption: str, link: str = "", *, by_stars: bool = False) -> dict[str, Any]:
    """`link` names the filter of the catalogue that a row leads to."""
    lengths = [(group.average or 0) / 5 if by_stars else group.count / groups[0].count for group in groups]
    rows = [(group, f"{100 * length:.1f}%") for group, length in zip(groups, lengths, strict=True)]
    return {"rows": rows, "caption": caption, "link": link, "by_stars": by_stars}


@drawn_by("stats/charts/gaps.html")
def gap_chart(gaps: Sequence[tuple[str, Gap]], who: str) -> dict[str, Any]:
    """Bars to either side of the crowd's average."""
    differences = [gap.difference for _, gap in gaps]
    low, high = min(0, *differences), max(0, *differences)
    scale = 96 / max(high - low, 0.5)
    zero = 50 - (high + low) / 2 * scale
    rows = [
        (name, gap, f"{zero + min(0, gap.difference) * scale:.1f}%", f"{abs(gap.difference) * scale:.1f}%")
        for name, gap in gaps
    ]
    return {"rows": rows, "zero": f"{zero:.1f}%", "who": who}


@drawn_by("stats/charts/split.html")
def split_chart(groups: Sequence[Group]) -> dict[str, Any]:
    total = sum(group.count for group in groups) or 1
    starts = accumulate((group.count for group in groups), initial=0)
    return {
        "parts": [
            (group, f"{start / total:.2%}", f"{group.count / total:.2%}")
            for group, start in zip(groups, starts, strict=False)
        ]
    }


def calendar_chart(year: int, days: Mapping[date, int]) -> SafeString:
    """Twelve months of squares. A template would take longer over them than over the rest of the page."""
    return format_html_join(
        "",
        '<li><b aria-hidden="true">{}</b><svg viewBox="0 0 138 118" role="img" aria-label="{}">{}</svg></li>',
        (_month(year, month, days) for month in range(1, 13)),
    )


def _month(year: int, month: int, days: Mapping[date, int]) -> tuple[str, str, SafeString]:
    (offset, length), name = calendar.monthrange(year, month), calendar.month_name[month]
    squares, told = [], []
    for day in range(1, length + 1):
        (week, weekday), count = divmod(offset + day - 1, 7), days.get(date(year, month, day), 0)
        square = f'<rect x="{weekday * DAY}" y="{week * DAY}" width="17" height="17" rx="4"'
        if count:
            told.append(f"{day} {name}: {count} film{pluralize(count)}")
        squares.append(
            f'{square} class="n{min(count, 3)}"><title>{told[-1]}</title></rect>' if count else f"{square}/>"
        )
    return name, ". ".join(told) or f"{name}: no films", mark_safe("".join(squares))


FILTERS = (times, ordinal, change, percent, along_scale)
FUNCTIONS = (
    month_chart,
    weekday_chart,
    year_chart,
    decade_chart,
    ratings_chart,
    spread_chart,
    bar_chart,
    gap_chart,
    split_chart,
    calendar_chart,
)
