"""Plots as inline SVG. Across is in percent and down is in pixels, so text keeps its size at any width."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from typing import Self

from recommender.evaluation.steps import round_marks

COLOURS = 7
DASHES = ("none", "7 4", "2 4")


@dataclass(frozen=True)
class Axis:
    """Marks and their labels, laid out from `start` to `end`."""

    marks: Mapping[float, str]
    start: float
    end: float

    @classmethod
    def over(cls, values: Iterable[float], start: float, end: float, steps: int = 4) -> Self:
        present = [value for value in values if not math.isnan(value)]
        return cls({mark: f"{mark:g}" for mark in round_marks(min(present), max(present), steps)}, start, end)

    def __call__(self, value: float) -> float:
        low, high = min(self.marks), max(self.marks)
        return round(self.start + (self.end - self.start) * ((value - low) / (high - low) if high > low else 0.5), 2)


@dataclass(frozen=True)
class DotPlot:
    title: str
    rows: Mapping[str, Sequence[float]]
    """For each label a value, which the ends of an interval may follow."""
    marks_zero: bool = False

    def html(self) -> str:
        rows = {label: values for label, values in self.rows.items() if not math.isnan(values[0])}
        if not rows:
            return ""
        x = Axis.over([value for values in rows.values() for value in values] + [0] * self.marks_zero, 7, 93, 3)
        grid = "".join(_line(x(mark), 0, x(mark), 18, _rule(mark)) for mark in x.marks)
        parts = []
        for label, (value, *ends) in rows.items():
            has_interval = ends and not math.isnan(ends[0])
            interval = _line(x(ends[0]), 9, x(ends[1]), 9, "interval") if has_interval else ""
            parts.append(f"<p>{escape(label)} <b>{value:{'+' * self.marks_zero}.4f}</b></p>")
            parts.append(_svg(18, f'{grid}<g class="colour-0">{interval}{_dot(x(value), 9, 5)}</g>', "track"))
        parts.append(_svg(20, "".join(_text(x(mark), 15, label) for mark, label in x.marks.items())))
        return _figure(self.title, "".join(parts))


@dataclass(frozen=True)
class LinePlot:
    title: str
    across: str
    lines: Mapping[str, Sequence[tuple[float, float]]]
    categories: Sequence[str] = ()
    """Labels for the places 0, 1, 2… across, if those are not quantities."""

    def html(self) -> str:
        lines = {label: [(x, y) for x, y in points if not math.isnan(y)] for label, points in self.lines.items()}
        if not (every := [point for points in lines.values() for point in points]):
            return ""
        named = {float(place): name for place, name in enumerate(self.categories)}
        x = Axis(named, 18, 93) if named else Axis.over((across for across, _ in every), 14, 96)
        y = Axis.over((down for _, down in every), 230, 10)
        shapes = [_line(14, y(mark), 96, y(mark), _rule(mark)) for mark in y.marks]
        shapes += [_text(12, y(mark) + 4, label, "end") for mark, label in y.marks.items()]
        shapes += [_text(x(mark), 250, label) for mark, label in x.marks.items()]
        shapes.append(_text(55, 272, self.across))
        legend = []
        for number, (label, points) in enumerate(lines.items()):
            if points:
                shapes.append(_series(number, [(x(across), y(down)) for across, down in points]))
                legend.append(f"<li>{_svg(12, _series(number, [(12, 6), (88, 6)]))}{escape(label)}</li>")
        return _figure(self.title, f"{_svg(280, ''.join(shapes))}<ul>{''.join(legend)}</ul>")


Plot = DotPlot | LinePlot


def _series(number: int, points: Sequence[tuple[float, float]]) -> str:
    """Neighbouring series differ in their dashes as well as in colour."""
    shapes = [_line(*start, *end, "series") for start, end in pairwise(points)] + [_dot(*at, 3.5) for at in points]
    dashes = DASHES[number % len(DASHES)]
    return f'<g class="colour-{number % COLOURS}" stroke-dasharray="{dashes}">{"".join(shapes)}</g>'


def _figure(title: str, body: str) -> str:
    description = escape(f"Plot of {title}. The table that follows holds its figures.")
    plot = f'<div role="img" aria-label="{description}">{body}</div>'
    return f"<figure><figcaption>{escape(title)}</figcaption>{plot}</figure>"


def _svg(height: int, shapes: str, kind: str = "plain") -> str:
    return f'<svg class="{kind}" height="{height}">{shapes}</svg>'


def _rule(mark: float) -> str:
    return "zero" if mark == 0 else "grid"


def _line(x1: float, y1: float, x2: float, y2: float, kind: str) -> str:
    return f'<line class="{kind}" x1="{x1}%" y1="{y1}" x2="{x2}%" y2="{y2}"/>'


def _dot(x: float, y: float, radius: float) -> str:
    return f'<circle cx="{x}%" cy="{y}" r="{radius}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x}%" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'
