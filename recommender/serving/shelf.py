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
    numbers, start = lookup(films, shelves[0].ids), len(shelves[0].ids)
    if len(rest := np.flatnonzero(numbers < 0)):
        numbers[rest] = start + (numbers_on(shelves[1:], films[rest]) if shelves[1:] else np.arange(len(rest)))
    return numbers


def tags_on(shelves: Sequence[Shelf], numbers: Ints) -> Ints:
    return _rows_of([shelf.tags for shelf in shelves], numbers)


def labels_on(shelves: Sequence[Shelf], numbers: Ints) -> Labels:
    return _rows_of([shelf.labels for shelf in shelves], numbers)


def _rows_of(tables: Sequence[NDArray[Any]], numbers: Ints) -> NDArray[Any]:
    """Films that are on no shelf get zeros."""
    if len(numbers) and numbers.max() < len(tables[0]):
        return tables[0].take(numbers, axis=0)
    rows, start = np.zeros((len(numbers), *tables[0].shape[1:]), tables[0].dtype), 0
    for table in tables:
        here = (numbers >= start) & (numbers < start + len(table))
        rows[here] = table.take(numbers[here] - start, axis=0)
        start += len(table)
    return rows
