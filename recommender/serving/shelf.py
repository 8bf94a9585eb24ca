"""Numbers films from 0, so that nothing grows with a catalogue's unrated films or with the size of their ids."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Ints, lookup
from recommender.serving.labels import Labels

FetchTags: TypeAlias = Callable[[Ints], Ints]
"""From the ids of distinct films, their present tags."""


class Shelf(NamedTuple):
    """Some films, in order of id."""

    ids: Ints
    tags: Ints
    labels: Labels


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
    return _rows_of([shelf.tags for shelf in shelves], numbers)


def labels_on(shelves: Sequence[Shelf], numbers: Ints) -> Labels:
    return _rows_of([shelf.labels for shelf in shelves], numbers)


def _rows_of(tables: Sequence[NDArray[Any]], numbers: Ints) -> NDArray[Any]:
    """Films that are on no shelf get zeros."""
    rows, start = np.zeros((len(numbers), *tables[0].shape[1:]), tables[0].dtype), 0
    for table in tables:
        here = (numbers >= start) & (numbers < start + len(table))
        rows[here] = table.take(numbers[here] - start, axis=0)
        start += len(table)
    return rows
