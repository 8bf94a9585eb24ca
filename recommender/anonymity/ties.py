"""A network as ties, so that a link and the link back move as one."""

from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator

from recommender.arrays import Flags, Ints, Sparse, lookup, row_numbers, row_sizes, sparse

MUTUAL, OUT, IN = KINDS = range(3)
OPPOSITE = np.array([MUTUAL, IN, OUT])


class Ties(NamedTuple):
    """Each tie has two ends, at places 2n and 2n + 1. So the other end of `e` is `e ^ 1`."""

    members: Ints
    kinds: Ints
    size: int
    """How many members there are."""

    @classmethod
    def of(cls, links: Sparse) -> Self:
        sources, targets = row_numbers(links), links.indices
        mutual = linked(links, targets, sources)
        once = ~mutual | (sources < targets)
        kinds = np.where(mutual[once, None], MUTUAL, [OUT, IN])
        return cls(np.column_stack([sources, targets])[once].ravel(), kinds.ravel(), links.shape[0])

    def counts(self) -> Ints:
        """Members × kinds."""
        cells = self.members * len(KINDS) + self.kinds
        return np.bincount(cells, minlength=self.size * len(KINDS)).reshape(self.size, -1)

    def links(self, *, both_ways: bool = False) -> Sparse:
        """Without repeats or links to oneself. Each holds the end that it starts from."""
        others = self.members[np.arange(len(self.members)) ^ 1]
        ends = np.flatnonzero(((self.kinds != IN) | both_ways) & (self.members != others))
        return sparse(self.members[ends], others[ends], ends, (self.size, self.size))


def linked(links: Sparse, sources: Ints, targets: Ints) -> Flags:
    size = np.int64(links.shape[1])
    return lookup(sources * size + targets, row_numbers(links) * size + links.indices) >= 0


def wedges(graph: Sparse, count: int, random: Generator) -> tuple[Ints, Ints]:
    """Two entries from each of `count` random rows that have two."""
    sizes = row_sizes(graph)
    able = np.flatnonzero(sizes > 1)
    centres = random.choice(able, count if len(able) else 0)
    first = random.integers(sizes[centres])
    second = (first + random.integers(1, sizes[centres])) % sizes[centres]
    return graph.indptr[centres] + first, graph.indptr[centres] + second


def clustering(graph: Sparse, random: Generator, samples: int = 20_000) -> float:
    """The chance that two of a member's neighbours are neighbours too."""
    first, second = wedges(graph, samples, random)
    return float(linked(graph, graph.indices[first], graph.indices[second]).sum() / samples)


def paired(keys: Ints, offers: Ints) -> Ints:
    """For each key, the position of an equal offer that no other takes, or -1."""
    mine, theirs = _numbered(keys), _numbered(offers)
    order = np.argsort(theirs)
    return np.append(order, -1)[lookup(mine, theirs[order])]


def _numbered(keys: Ints) -> Ints:
    """Each key, joined with how many times it came before."""
    order = np.argsort(keys, kind="stable")
    ranked, numbered = keys[order].astype(np.int64), np.empty(len(keys), np.int64)
    numbered[order] = (ranked << 32) + np.arange(len(keys)) - np.searchsorted(ranked, ranked)
    return numbered
