"""Puts like members into groups, and makes up as many people from each group's mean and spread."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from recommender.anonymity.tastes import Tastes
from recommender.arrays import Floats, Ints, Sparse, pattern, ratio, row_sizes
from recommender.blend.factors import leading_basis, softened, unit_rows

DIRECTIONS = 8
PEERS = 3
"""Nobody counts for more than the member who comes this far down their group."""
RUN = 10
"""Counts are known only as the means of runs this long."""


class People(NamedTuple):
    tastes: Tastes
    ratings: Ints
    """How many each has."""
    ties: Ints
    """How many each has of each kind."""


def likeness(ratings: Sparse, links: Sparse, people: People) -> Floats:
    """A point for each member: how much they rate and link, how they rate, what they watch and whom they know."""
    activity, ties = np.log1p(people.ratings), np.log1p(people.ties.sum(axis=1))
    parts = [
        (2.0, activity[:, None]),
        (1.0, ties[:, None]),
        (1.0, people.tastes.members),
        (2.5, directions(ratings)),
        (2.0, directions((links + links.T).tocsr())),
    ]
    return np.hstack([weight * ratio(part, np.sqrt(part.var(axis=0).sum())) for weight, part in parts])


def directions(matrix: Sparse) -> Floats:
    return unit_rows(leading_basis(softened(pattern(matrix), 5), DIRECTIONS))


def group(points: Floats, ratings: Sparse, size: int) -> list[Ints]:
    """Groups of at least `size`. One that has any ratings has those of `size` members."""
    raters, others = np.flatnonzero(row_sizes(ratings)), np.flatnonzero(row_sizes(ratings) == 0)
    groups = _halved(points, raters, size)
    if len(others) >= size:
        return groups + _halved(points, others, size)
    return [np.append(groups[0], others), *groups[1:]]


def _halved(points: Floats, members: Ints, size: int) -> list[Ints]:
    """Cuts across the direction in which the members differ most, again and again."""
    count = len(members) // size
    if count < 2:
        return [members]
    centred = points[members] - points[members].mean(axis=0)
    ranked = members[np.argsort(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1], kind="stable")]
    cut = len(members) * (count // 2) // count
    return _halved(points, ranked[:cut], size) + _halved(points, ranked[cut:], size)


def group_numbers(groups: list[Ints]) -> Ints:
    """Each member's group."""
    return np.repeat(np.arange(len(groups)), list(map(len, groups)))[np.argsort(np.concatenate(groups))]


def voices(counts: Ints) -> Floats:
    """The weight of each entry of each member of a group, such that the busiest do not drown the rest."""
    return np.minimum(ratio(np.sort(counts)[-PEERS], counts), 1)


def made_up(real: People, groups: list[Ints], random: Generator) -> People:
    """Someone for each place in each group. They owe no more to the member in that place than to the others."""
    counts = np.column_stack([real.ratings, real.ties.sum(axis=1), real.ties])
    traits = np.column_stack([np.log1p(counts), np.log(real.tastes.noise), real.tastes.members])
    for members in groups:
        mean, size = traits[members].mean(axis=0), len(members)
        traits[members] = mean + random.standard_normal((size, size)) @ (traits[members] - mean) / np.sqrt(size)
    busy, noise, vectors = np.split(traits, [counts.shape[1], counts.shape[1] + 1], axis=1)
    busy += random.normal(0, 1e-6, busy.shape)  # or ties would fall in the members' order
    drawn = np.column_stack([by_rank(busy[:, n], _smoothed(one, random)) for n, one in enumerate(counts.T)])
    ratings, has_ties, ties = drawn[:, 0], drawn[:, 1] > 0, drawn[:, 2:]
    # The kinds are drawn apart, which alone would leave too many people with no tie at all.
    lonely = np.flatnonzero(has_ties & ~ties.any(axis=1))
    ties[lonely, busy[lonely, 2:].argmax(axis=1)] = 1
    return People(Tastes(vectors, real.tastes.films, np.exp(noise[:, 0])), ratings, ties)


def by_rank(scores: Floats, values: Floats) -> Floats:
    """Hands out the spread of the sorted `values`, the lowest to the lowest score."""
    handed = np.empty(len(scores), values.dtype)
    places = (np.arange(len(scores)) + 0.5) * len(values) / max(len(scores), 1)
    handed[np.argsort(scores)] = values[places.astype(np.intp)]
    return handed


def _smoothed(counts: Ints, random: Generator) -> Ints:
    """Sorted counts of much the same spread, which tell nobody's own."""
    ranked = np.sort(counts)
    runs = np.array_split(np.minimum(ranked, ranked[-PEERS]), len(counts) // RUN)
    sizes = np.array(list(map(len, runs)))
    line = np.interp(np.arange(len(counts)), np.cumsum(sizes) - (sizes + 1) / 2, [run.mean() for run in runs])
    return np.sort((line + random.random(len(counts))).astype(np.int64))
