"""Figures about the network, from who follows whom alone."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from recommender.arrays import Ints, Sparse, pattern


@dataclass(frozen=True)
class Shape:
    follows: int = 0
    returned: int = 0
    """The follows that are followed back."""
    following: int = 0
    """The members who follow anyone."""
    linked: int = 0
    """The members who follow or are followed."""
    components: int = 0
    """Among the linked, taking a follow as a link both ways."""
    largest: int = 0


def shape_of(links: Sparse, members: Ints) -> Shape:
    """Among these members only."""
    members = members[members < links.shape[0]]
    follows: Sparse = csr_array(pattern(links)[members][:, members])
    if not follows.nnz:
        return Shape()
    sizes = np.bincount(connected_components(follows, directed=False)[1])
    return Shape(
        follows=follows.nnz,
        returned=int((follows * follows.T).sum()),
        following=int(np.count_nonzero(np.diff(follows.indptr))),
        linked=int(sizes[sizes > 1].sum()),
        components=int((sizes > 1).sum()),
        largest=int(sizes.max()),
    )
