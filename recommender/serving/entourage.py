from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from recommender.arrays import (
    Ints,
    Sparse,
    columns_of,
    greatest,
    only,
    positions,
    row_of,
    row_shares,
    sparse,
)
from recommender.blend.features import Surroundings
from recommender.blend.network import Company, Stated, level_weights
from recommender.serving.view import View

MOST_FURTHER = 1000
"""Of the friends of friends, the most whose ratings are passed on."""


@dataclass(frozen=True)
class Entourage:
    """The people whom the blend listens to for one member. Each matrix has a column for each of them."""

    people: Ints
    company: Company
    around: Surroundings
    stated: Stated

    @classmethod
    def gather(cls, view: View) -> Self:
        """The owner's levels set the stated weights and nothing else, not even who is kept."""
        blend, links = view.snapshot.blend, view.links_of(np.array([view.owner]), view.hidden)
        stated = only(links, positions(links.indices, view.unlevelled) < 0)
        is_evidence = positions(links.indices, view.evidence) >= 0
        shut_out = np.concatenate([[view.owner], view.distrusted, view.hidden])

        def row(members: Ints) -> Sparse:
            known = members[members < len(blend.bias)]
            return sparse(np.zeros_like(known), known, np.ones(len(known), np.float32), (1, len(blend.bias)))

        followers = row_of(blend.followers, min(view.owner, len(blend.bias) - 1))[0]
        left_out = row(np.append(shut_out, links.indices[~is_evidence]))
        company = Company.of(row(links.indices[is_evidence]), row(followers), blend.onward, left_out)
        standing = blend.standing[blend.member_rows(np.array([view.owner]))]

        onward = row_shares(view.links_of(stated.indices, np.append(shut_out, links.indices)))
        further = greatest(csr_array(onward.sum(axis=0)[None]), MOST_FURTHER).indices
        others = [part.indices for part in (company.friends, company.followers, company.further)]
        people = np.append(stated.indices, np.setdiff1d(np.concatenate([further, *others]), stated.indices))
        silent = csr_array((len(people) - stated.nnz, len(people)), dtype=np.float32)
        weights, nobody = level_weights(columns_of(stated, people)), csr_array((1, len(people)))
        return cls(
            people=people.astype(np.int32),
            company=Company(
                *(columns_of(part, people) for part in (company.friends, company.followers, company.further))
            ),
            around=Surroundings.of(company, standing, blend.bias, blend.position, blend.taste),
            stated=Stated(weights, weights, vstack([columns_of(onward, people), silent], format="csr"), nobody),
        )
