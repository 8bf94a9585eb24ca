"""Draws what a prediction is made of."""

from itertools import accumulate
from typing import Any

from filmtrust.pages.rendering.drawing import drawn_by
from filmtrust.recommendations.predictions import Prediction, Source, rounded_parts

PART_NAMES = {
    "everyone": "Everyone",
    "how_i_rate": "How you rate",
    "friends": "Your friends",
    "further": "Further out",
    "films_i_rated": "Films you rated",
}
SOURCE_NAMES = {
    "friends": "Your friends",
    "further": "Your wider network",
    "own": "Your similar films",
    "alike": "Others’ similar films",
}


@drawn_by("components/parts.html")
def parts_chart(prediction: Prediction) -> dict[str, Any]:
    """A waterfall: each part starts where the one above it ended, and the last row is the sum, with its range."""
    low, high = prediction.range or (prediction.stars, prediction.stars)
    ends = list(accumulate(prediction.parts.values()))
    first, last = int(min(low, *ends) - 0.01), max(5, *ends)
    shown = rounded_parts(prediction.parts, prediction.stars + 1e-9, digits=1)

    def span(start: float, end: float) -> dict[str, str]:
        left, right = (100 * (stars - first) / (last - first) for stars in sorted((start, end)))
        return {"x": f"{left:.1f}", "width": f"{right - left:.1f}"}

    parts = [
        {"kind": kind, "name": PART_NAMES[kind], "falls": end < start, "end": span(end, end), **span(start, end)}
        | {"text": _signed(shown[kind]) if kind != "everyone" else f"{shown[kind]:.1f}"}
        for kind, start, end in zip(shown, [first, *ends], ends, strict=False)
    ]
    ticks = [{"stars": stars, **span(stars, stars)} for stars in range(first, 6)]
    total = span(prediction.stars, prediction.stars)
    return {"prediction": prediction, "parts": parts, "range": span(low, high), "total": total, "ticks": ticks}


@drawn_by("components/sources.html")
def sources_chart(sources: list[Source]) -> dict[str, Any]:
    shares = [source.share for source in sources]
    ends = [round(100 * end / sum(shares)) for end in accumulate(shares)]
    return {
        "sources": [
            {"kind": one.kind, "name": SOURCE_NAMES[one.kind], "stars": one.stars, "x": start, "width": end - start}
            for one, start, end in zip(sources, [0, *ends], ends, strict=False)
        ]
    }


def _signed(stars: float) -> str:
    return f"{stars:+.1f}".replace("-", "\N{MINUS SIGN}") if stars else "0"


FUNCTIONS = (parts_chart, sources_chart)
