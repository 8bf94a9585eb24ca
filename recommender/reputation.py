"""Reputation: one score per member for the whole network, as opposed to personal trust."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from recommender.arrays import Floats, Ints, Sparse, only, row_numbers, row_shares, with_values

DAMPING = 0.85
ROUNDS = 200
SETTLED = 1e-9
LEAST_FILMS = 0.1
"""The share of all rated films that a core has rated, so that a ring of fakes is none even where it has no rival."""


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
    _, group = connected_components(trust, connection="strong")
    sizes = np.bincount(group, minlength=1)
    rated = np.unique(group[row_numbers(ratings)].astype(np.int64) * ratings.shape[1] + ratings.indices)
    films = np.bincount(rated // max(1, ratings.shape[1]), minlength=len(sizes))
    best = np.lexsort((sizes, films, sizes > 1))[-1]
    is_core = sizes[best] > 1 and films[best] >= LEAST_FILMS * len(np.unique(ratings.indices))
    return np.flatnonzero((group == best) & is_core)
