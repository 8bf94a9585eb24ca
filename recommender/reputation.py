"""Reputation: one score per member for the whole network, as opposed to personal trust."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from recommender.arrays import Floats, Ints, Sparse, only, row_numbers, row_shares, with_values

DAMPING = 0.85
ROUNDS = 200
SETTLED = 1e-9


def reputation(links: Sparse, seeds: Ints) -> Floats:
    """A PageRank over the positive links, weighted by trust, that restarts at the seeds and sums to 1.

    Then each member takes away their own rank, shared equally among those they distrust. That happens once,
    so distrust travels no further. Whoever cannot be reached from a seed has no rank, and so no say.
    """
    onward = row_shares(only(links, links.data > 0).astype(np.float64)).T.tocsr()
    restart = np.zeros(links.shape[0])
    restart[seeds] = 1 / max(1, len(np.unique(seeds)))
    rank = restart
    for _ in range(ROUNDS):
        before, rank = rank, DAMPING * (onward @ rank)
        rank += (1 - rank.sum()) * restart
        if np.abs(rank - before).sum() < SETTLED:
            break
    distrust = only(links, links.data < 0)
    return rank - row_shares(with_values(distrust, np.ones(distrust.nnz))).T @ rank


def core_members(trust: Sparse, ratings: Sparse) -> Ints:
    """Seeds, where nobody names any: the group who can all reach each other by trust, and who rate the most films.

    Films are counted, and not members, because accounts are cheap to make. A network with no cycle has no core.
    """
    group, sizes, films = trust_groups(trust, ratings)
    best = np.lexsort((sizes, films, sizes > 1))[-1]
    return np.flatnonzero((group == best) & (sizes[best] > 1))


def trust_groups(trust: Sparse, ratings: Sparse) -> tuple[Ints, Ints, Ints]:
    """Each member's group of those who can all reach each other, and each group's number of members and of films."""
    _, group = connected_components(trust, connection="strong")
    sizes = np.bincount(group, minlength=1)
    rated = np.unique(group[row_numbers(ratings)].astype(np.int64) * ratings.shape[1] + ratings.indices)
    return group, sizes, np.bincount(rated // max(1, ratings.shape[1]), minlength=len(sizes))
