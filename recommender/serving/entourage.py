from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from recommender.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    columns_of,
    greatest,
    only,
    positions,
    row_of,
    row_shares,
    sparse,
    without,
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
        blend, links = view.snapshot.blend, view.friends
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

        by_genre = view.genre_trust.among(links.indices).friends
        levelled = np.append(stated.indices, np.setdiff1d(by_genre, stated.indices))
        onward = row_shares(view.links_of(levelled, np.append(shut_out, links.indices)))
        further = greatest(csr_array(onward.sum(axis=0)[None]), MOST_FURTHER).indices
        others = [part.indices for part in (company.friends, company.followers, company.further)]
        people = np.append(levelled, np.setdiff1d(np.concatenate([further, *others]), levelled))
        silent = csr_array((len(people) - len(levelled), len(people)), dtype=np.float32)
        weights, nobody = level_weights(columns_of(stated, people)), csr_array((1, len(people)))
        return cls(
            people=people.astype(np.int32),
            company=Company(
                *(columns_of(part, people) for part in (company.friends, company.followers, company.further))
            ),
            around=Surroundings.of(company, standing, blend.bias, blend.position, blend.taste),
            stated=Stated(weights, weights, vstack([columns_of(onward, people), silent], format="csr"), nobody),
        )

    def with_levels(self, friends: Ints, levels: Floats) -> Self:
        """A row for each row of `levels`, which replace those of some `friends` unless they are NaN."""
        copies, at = np.zeros(len(levels), int), positions(friends, self.people)

        def cells(where: Flags) -> Sparse:
            rows, columns = np.nonzero(where)
            return sparse(rows, at[columns], levels[where], (len(levels), len(self.people)))

        weights = without(self.stated.weights[copies], cells(~np.isnan(levels))) + level_weights(cells(levels > 0))
        company, distrusted = self.company, cells(levels < 0)
        circles = (without(part[copies], distrusted) for part in (company.friends, company.followers, company.further))
        stated = Stated(weights, weights, self.stated.onward, self.stated.left_out[copies])
        return replace(self, company=Company(*circles), stated=stated)
