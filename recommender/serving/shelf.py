"""Numbers films from 0, so that nothing grows with a catalogue's unrated films or with the size of their ids."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from recommender.arrays import Ints, lookup

FetchTags: TypeAlias = Callable[[Ints], Ints]
"""From the ids of distinct films, their present tags."""


class Shelf(NamedTuple):
    """Some films, in order of id."""

    ids: Ints
    tags: Ints


def numbers_on(shelves: Sequence[Shelf], films: Ints) -> Ints:
    """Where each film stands with the shelves laid end to end. Each of the rest gets a number of its own after them."""
    numbers, start = np.full(len(films), -1), 0
    for shelf in shelves:
        at = lookup(films, shelf.ids)
        numbers[at >= 0] = start + at[at >= 0]
        start += len(shelf.ids)
    numbers[numbers < 0] = start + np.arange(np.count_nonzero(numbers < 0))
    return numbers


def tags_on(shelves: Sequence[Shelf], numbers: Ints) -> Ints:
    """Films that are on no shelf have none."""
    tags, start = np.zeros((len(numbers), shelves[0].tags.shape[1]), np.uint32), 0
    for shelf in shelves:
        here = (numbers >= start) & (numbers < start + len(shelf.ids))
        tags[here] = shelf.tags[numbers[here] - start]
        start += len(shelf.ids)
    return tags
