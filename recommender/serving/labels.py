"""What fixed rules read of a film: its genres, director, year and series. Nothing is learned from labels."""

import re
from collections.abc import Callable
from typing import TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Flags, Floats, Ints, ratio

LABEL = np.dtype([("genres", "<u4"), ("director", "<u4"), ("year", "<i4"), ("series", "<u4"), ("lead", "<u4")])
"""A bit for each genre. `series` and `lead` stand for the title's first two words and its first. 0 is unknown."""
Labels: TypeAlias = NDArray[np.void]
FetchLabels: TypeAlias = Callable[[Ints], Labels]

_SUBTITLE = re.compile(r"[:(]| - |, (?:the|an?)\b| and the ")
_SMALL_WORDS = frozenset({"the", "a", "an", "of", "in", "on", "to", "for", "and", "le", "la", "les", "el", "il"})
_NUMBERING = re.compile(r"\d{1,2}|[ivx]{2,4}|[vx]|part|vol|volume|chapter|episode")


def no_labels(films: Ints) -> Labels:
    return np.zeros(len(films), LABEL)


def label_of(title: str, year: int | None, director: str, genres: int) -> tuple[int, int, int, int, int]:
    stem = _SUBTITLE.split(title.lower(), maxsplit=1)[0]
    words = [word for word in re.findall(r"[^\W_²³]+", re.sub("['\u2019]", "", stem)) if word not in _SMALL_WORDS]
    if len(words) > 1 and _NUMBERING.fullmatch(words[1]):
        words = words[:1]
    words = [word.removesuffix("s") for word in words[:2]]
    return genres, _key(director), year or 0, _key(" ".join(words)), _key("".join(words[:1]))


def _key(text: str) -> int:
    return crc32(text.encode())  # 0 for no text


def same_series(one: Labels, others: Labels) -> Flags:
    """Going by titles: "Toy Story 3" and "Toy Story", or "Alien" and "Aliens", unless their genres are all apart."""
    titled = (others["series"] == one["series"]) | (others["series"] == one["lead"]) | (others["lead"] == one["series"])
    apart = (others["genres"] & one["genres"] == 0) & (others["genres"] != 0) & (one["genres"] != 0)
    same: Flags = titled & ~apart & (one["series"] != 0)
    return same


def same_director(one: Labels, others: Labels) -> Flags:
    same: Flags = (others["director"] == one["director"]) & (one["director"] != 0)
    return same


def shared_genres(one: Labels, others: Labels) -> Floats:
    """The share of the two films' genres that both have."""
    both, either = others["genres"] & one["genres"], others["genres"] | one["genres"]
    return ratio(np.bitwise_count(both), np.bitwise_count(either))
