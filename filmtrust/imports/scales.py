"""Reads scores as people write them, tells which scale they are on, and converts them to stars."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from filmtrust.imports.history import Scale
from filmtrust.recommendations.snapshots import SCALE

STARS = SCALE
TEN = Scale(1, 10)
HUNDRED = Scale(0, 100)
LONGEST_SCORE = 50

GRADES = {"a+": 5, "a": 5, "a-": 4.5, "b+": 4, "b": 3.5, "b-": 3, "c+": 3, "c": 2.5, "c-": 2}
GRADES |= {"d+": 2, "d": 1.5, "d-": 1, "f": 0.5}

_PLAIN = str.maketrans(",\N{MINUS SIGN}⭐", ".-★", "\N{VARIATION SELECTOR-16}")
_NUMBER = r"[-+]?(?:\d{1,6}(?:\.\d*)?|\.\d+)(?:e[-+]?\d\d?)?"
_WRITTEN = re.compile(rf"({_NUMBER}) ?(?:(%)|(?:/|out of|of) ?([1-9]\d{{0,3}})(?:\.0)?)? ?(?:stars?|★|\*)?")
_DRAWN = re.compile(r"([★*]*)(\.5)?☆*")
_RANGE = re.compile(r"(?<![\d.])(-?\d{1,2}(?:\.5)?) ?(?:-|–|to|\.\.) ?\+?(\d{1,3})\b")
_TOP = re.compile(r"(?:/|\bof|\bmax|\bsur|\bvon|\(|rating|score) ?([1-9]\d{0,2})\b")


class Score(NamedTuple):
    value: float
    out_of: float | None = None
    """Where the score itself says so, as `8/10` does."""

    def on(self, scale: Scale) -> float:
        return self.value * (scale.high / self.out_of) if self.out_of else self.value


def to_stars(score: float, scale: Scale) -> float:
    """In halves from 0.5 to 5. A score midway between two halves goes up."""
    if scale.high in (5, 10, 100) and 0 <= scale.low <= 1:
        halves = score * 10 / scale.high
    else:
        halves = 1 + 9 * (score - scale.low) / (scale.high - scale.low)
    return min(max(math.floor(halves + 0.5 + 1e-9), 1), 10) / 2


@lru_cache(maxsize=1024)
def read_score(text: str) -> Score | None:
    """From `3.5`, `3,5`, `3½`, `7/10`, `70%`, `★★★½` or `B+`."""
    if len(text) > LONGEST_SCORE:
        return None
    text = re.sub(r"\s?½|(?:\s|(?<=[★*]))1/2", ".5", text.translate(_PLAIN))
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    if text in GRADES:
        return Score(GRADES[text], 5)
    if written := _WRITTEN.fullmatch(text):
        number, percent, top = written.groups()
        return Score(float(number), 100 if percent else int(top) if top else None)
    if text and (drawn := _DRAWN.fullmatch(text.replace(" ", ""))):
        full, half = drawn.groups()
        return Score(len(full) + (0.5 if half else 0))
    return None


def stated_scale(heading: str) -> Scale | None:
    """From a column's heading, such as `Rating (out of 10)`, `Score 1-7` or `Rating %`."""
    heading = heading.lower()
    if (span := _RANGE.search(heading)) and float(span[1]) < float(span[2]):
        return Scale(float(span[1]), float(span[2]))
    if (top := _TOP.search(heading)) and int(top[1]) >= 4:
        return Scale(0, int(top[1]))
    return HUNDRED if "%" in heading else None


def scale_of(scores: Sequence[Score]) -> tuple[Scale, bool]:
    """The scale of a column of scores, and whether that is a guess."""
    tops = Counter(score.out_of for score in scores if score.out_of)
    if tops.total() * 2 > len(scores):
        return Scale(0, tops.most_common(1)[0][0]), tops.total() < len(scores)
    return guess_scale([score.value for score in scores if not score.out_of]), bool(scores)


def guess_scale(values: Sequence[float]) -> Scale:
    """The usual scale that fits. A few scores far above the rest are typing errors, and do not widen it."""
    small = [value for value in values if 0 <= value <= 10]
    large = [value for value in values if 10 < value <= 100]
    if len(large) * 2 > len(small):
        return Scale(0, 20) if sum(value > 20 for value in large) * 10 <= len(large) else HUNDRED
    if small and max(small) <= 1 and any(value % 0.5 for value in small):
        return Scale(0, 1)  # a spreadsheet stores 85% as 0.85
    lowest = min(small, default=1)
    if sum(value > 5 for value in small) * 8 > len(small):
        return TEN if lowest >= TEN.low else Scale(0, 10)
    return STARS if lowest >= STARS.low else Scale(0, 5)
