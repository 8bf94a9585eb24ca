"""Answers a long list of pairs in blocks that share their first halves, on every core."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.work import in_parallel

BLOCK_CELLS = 1_600_000


class Block(NamedTuple):
    """Some pairs: the distinct first and second halves, and where each pair's halves stand among those."""

    subjects: Ints
    subject: Ints
    objects: Ints
    object: Ints


def width_for(rows: int) -> int:
    """How many columns a dense table of so many rows should have. Each row fills whole cache lines."""
    return max(16, min(256, BLOCK_CELLS // max(1, rows) // 16 * 16))


def for_blocks(
    answer: Callable[[Block], Floats],
    subjects: Ints,
    objects: Ints,
    width: int,
    label: str,
    shape: tuple[int, ...] = (),
) -> Floats:
    """An array of `shape` × pairs, from blocks of up to `width` subjects. A pair that holds a -1 gets NaN.

    Subjects that are in equal demand go together.
    """
    answers = np.full((*shape, len(subjects)), np.nan)
    known = np.flatnonzero((subjects >= 0) & (objects >= 0))
    asked = subjects[known]
    known = known[np.lexsort((asked, -np.bincount(asked)[asked]))]
    starts = np.flatnonzero(np.diff(subjects[known], prepend=-1))

    def fill(at: Ints) -> None:
        halves = (*np.unique(subjects[at], return_inverse=True), *np.unique(objects[at], return_inverse=True))
        answers[..., at] = answer(Block(*halves))

    in_parallel(fill, np.split(known, starts[::width])[1:], label)
    return answers
