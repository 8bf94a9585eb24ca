"""Swaps the ends of ties until a network has a given shape. Everyone keeps their number of ties of each kind."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from recommender.anonymity.ties import KINDS, OPPOSITE, Ties, clustering, linked, paired, wedges
from recommender.arrays import Flags, Floats, Ints, Sparse, row_dots
from recommender.work import progress

ROUNDS = 20


class Shape(NamedTuple):
    clustering: float
    agreements: list[float]
    """For each aspect of taste, the mean product of the points at the two ends of a tie."""


def shape_of(ties: Ties, aspects: list[Floats], random: Generator) -> Shape:
    agreements = [float(_products(ties, points).mean()) for points in aspects]
    return Shape(clustering(ties.links(both_ways=True), random), agreements)


def rewire(ties: Ties, aspects: list[Floats], shape: Shape, random: Generator) -> None:
    settled = np.zeros(len(ties.members) // 2, bool)  # the sides of the triangles made so far
    for _ in progress(range(ROUNDS), "Linking"):
        graph = ties.links(both_ways=True)
        if (short := shape.clustering - clustering(graph, random)) > 0:
            _close_triangles(ties, graph, settled, int(2 * short * ties.size) + 1, random)
        for points, agreement in zip(aspects, shape.agreements, strict=True):
            _join_alike(ties, graph, random.permutation(np.flatnonzero(~settled)), points, agreement)


def _close_triangles(ties: Ties, graph: Sparse, settled: Flags, tries: int, random: Generator) -> None:
    """Where a and b share a neighbour, turns a-x and b-y into a-b and x-y."""
    sides = np.column_stack(wedges(graph, tries, random))
    sides = sides[~linked(graph, *graph.indices[sides].T)]
    a, b = graph.indices[sides].T
    loose = random.permutation(np.flatnonzero(np.isin(ties.members, [a, b]) & ~np.repeat(settled, 2)))
    holders, kinds = ties.members[loose], ties.kinds[loose]
    at_a = paired(a, holders)
    sides, b, at_a = sides[at_a >= 0], b[at_a >= 0], at_a[at_a >= 0]
    at_b = paired(b * len(KINDS) + OPPOSITE[kinds[at_a]], holders * len(KINDS) + kinds)
    moves = np.column_stack([loose[at_a], loose[at_b], graph.data[sides]])[at_b >= 0]
    moves = moves[np.bincount(moves.ravel() // 2)[moves[:, :2] // 2].max(axis=1) == 1]  # no tie serves two moves
    moves = moves[_swappable(ties, graph, moves[:, 0] ^ 1, moves[:, 1])]
    _swap(ties, moves[:, 0] ^ 1, moves[:, 1])
    settled[moves[:, [0, 2, 3]] // 2] = True


def _join_alike(ties: Ties, graph: Sparse, loose: Ints, points: Floats, agreement: float) -> None:
    """Pairs off the loose ties, and makes as few swaps as bring the agreement up."""
    products = _products(ties, points)
    if (short := (agreement - products).sum()) <= 0:
        return
    one, other = 2 * loose[: len(loose) // 2 * 2].reshape(2, -1)
    a, x, b, y = ties.members[[one, one + 1, other, other + 1]]
    gains = row_dots(points, a, points, y) + row_dots(points, b, points, x) - products[one // 2] - products[other // 2]
    best = np.argsort(-gains)[: np.count_nonzero(gains > 0)]
    best = best[np.cumsum(gains[best]) <= short]
    best = best[_swappable(ties, graph, one[best], other[best])]
    _swap(ties, one[best], other[best])


def _products(ties: Ties, points: Floats) -> Floats:
    return row_dots(points, ties.members[::2], points, ties.members[1::2])


def _swappable(ties: Ties, graph: Sparse, ends: Ints, others: Ints) -> Flags:
    """Whether two ends are of one kind, and swapping them makes two new ties."""
    sources, targets = ties.members[[ends, others]], ties.members[[others ^ 1, ends ^ 1]]
    return (ties.kinds[ends] == ties.kinds[others]) & ((sources != targets) & ~linked(graph, sources, targets)).all(0)


def _swap(ties: Ties, ends: Ints, others: Ints) -> None:
    ties.members[ends], ties.members[others] = ties.members[others], ties.members[ends]
