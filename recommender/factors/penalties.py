"""What the network asks of the members' vectors U. Each penalty states its value, and gives its gradient."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.sparse import diags_array

from recommender.arrays import (
    Floats,
    Ints,
    Sparse,
    only,
    pattern,
    ratio,
    row_dots,
    row_numbers,
    row_sizes,
    sparse,
    with_values,
)

MOST_FOES = 20


class Penalty(ABC):
    @abstractmethod
    def gradient(self, vectors: Floats) -> Floats:
        """Members × factors."""


class Pull(Penalty):
    """½ Σ_u Σ_f s(u,f) |U_u - U_f|², with s the `weights`. A negative weight pushes apart."""

    def __init__(self, weights: Sparse) -> None:
        both_ways = weights + weights.T
        self._laplacian = (diags_array(both_ways.sum(axis=1)) - both_ways).tocsr()

    def gradient(self, vectors: Floats) -> Floats:
        return self._laplacian @ vectors


class PullToAverage(Penalty):
    """½ Σ_u |U_u - Σ_f s(u,f) U_f / Σ_f s(u,f)|², over the members whose `weights` s are not all 0."""

    def __init__(self, weights: Sparse) -> None:
        totals = weights.sum(axis=1)
        shares = with_values(weights, ratio(weights.data, totals[row_numbers(weights)]))
        self._gaps = (diags_array((totals > 0).astype(float)) - shares).tocsr()

    def gradient(self, vectors: Floats) -> Floats:
        return self._gaps.T @ (self._gaps @ vectors)


class Margin(Penalty):
    """Σ_u mean_{j,k} max(0, 1 + |U_u - U_j|² - |U_u - U_k|²), over those j whom u trusts and k whom u distrusts.

    Each j is set against all of u's k, or against a random run of `MOST_FOES` of them.
    """

    def __init__(self, trust: Sparse, distrust: Sparse, random: np.random.Generator) -> None:
        self._trust = only(trust, row_sizes(distrust)[row_numbers(trust)] > 0)
        self._distrust = distrust
        member, foes = row_numbers(self._trust), row_sizes(distrust)
        self._friend = np.repeat(np.arange(len(member)), np.minimum(foes, MOST_FOES)[member])
        turn = np.arange(len(self._friend)) + random.integers(foes[member])[self._friend]
        member = member[self._friend]
        self._foe = distrust.indptr[member] + turn % foes[member]
        self._share = 1 / np.bincount(member)[member]

    def gradient(self, vectors: Floats) -> Floats:
        near, far = _distances(self._trust, vectors), _distances(self._distrust, vectors)
        slope = 2 * self._share * (1 + near[self._friend] > far[self._foe])
        friends = with_values(self._trust, np.bincount(self._friend, slope, len(near)).astype(float))
        foes = with_values(self._distrust, np.bincount(self._foe, slope, len(far)).astype(float))
        return Pull(friends - foes).gradient(vectors)


class Ranking(Penalty):
    """PushTrust's penalty. For each u, with s(j) = U_u·U_j and h(x) = max(0, 1 - x):

        mean_T h(s(j) - max_D s) + mean_T h(s(j) - max_N s) + mean_N h(s(j) - max_D s)

    T, D and N are u's rows of `trust`, `distrust` and `unrelated`. A term with an empty set is dropped.
    """

    def __init__(self, trust: Sparse, distrust: Sparse, unrelated: Sparse) -> None:
        self._sets = [(links, row_numbers(links)) for links in (trust, unrelated, distrust)]

    def gradient(self, vectors: Floats) -> Floats:
        scores = [row_dots(vectors, member, vectors, links.indices) for links, member in self._sets]
        slopes = [np.zeros_like(score) for score in scores]
        for lower in (1, 2):
            best, holder = _row_best(*self._sets[lower], scores[lower])
            for upper in range(lower):
                links, member = self._sets[upper]
                slope = (scores[upper] < 1 + best[member]) / row_sizes(links)[member]
                slopes[upper] -= slope
                slopes[lower][holder] += np.bincount(member, slope, len(vectors))[self._sets[lower][1][holder]]
        weights = [with_values(links, slope) for (links, _), slope in zip(self._sets, slopes, strict=True)]
        return np.sum([part @ vectors + part.T @ vectors for part in weights], axis=0)


def sample_unrelated(links: Sparse, count: int, random: np.random.Generator) -> Sparse:
    """For each member who states any link, up to `count` others of whom they say nothing."""
    members = np.repeat(np.flatnonzero(row_sizes(links)), count)
    others = random.integers(max(1, links.shape[0]), size=len(members))
    drawn = sparse(members, others, (members != others).astype(float), links.shape) - pattern(links)
    return only(drawn, drawn.data > 0)


def _distances(links: Sparse, vectors: Floats) -> Floats:
    """|U_u - U_v|² for each link."""
    member, squares = row_numbers(links), np.einsum("ij,ij->i", vectors, vectors)
    return squares[member] + squares[links.indices] - 2 * row_dots(vectors, member, vectors, links.indices)


def _row_best(links: Sparse, member: Ints, scores: Floats) -> tuple[Floats, Ints]:
    """Each row's greatest score (-∞ if it is empty), and for each row that has one, the first link that holds it."""
    best = np.full(links.shape[0], -np.inf)
    np.maximum.at(best, member, scores)
    holders = np.flatnonzero(scores == best[member])
    return best, holders[np.diff(member[holders], prepend=-1) != 0]
