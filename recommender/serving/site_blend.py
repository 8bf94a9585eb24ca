from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, eye_array

from recommender.arrays import Flags, Floats, Ints, Sparse, pattern, positions, row_shares, without
from recommender.blend.appeal import Appeal
from recommender.blend.crowd import Crowd, Sources, network_standing
from recommender.blend.judge import Judge
from recommender.blend.network import Company, vouched_followers
from recommender.blend.training import Training
from recommender.data import Scale


@dataclass(frozen=True)
class SiteBlend:
    """The blend, fitted on a site. Its film tables have rows only for rated films, and a last one for all others."""

    crowd: Crowd
    judge: Judge
    appeal: Appeal
    films: Ints
    """The id of each row but the last."""
    rows: Ints
    """The row of each id."""
    onward: Sparse
    """With `followers` and `standing`, from the links that are evidence."""
    followers: Sparse
    standing: Floats
    bias: Floats
    position: Floats
    taste: Floats

    @classmethod
    def fit(cls, ratings: Sparse, follows: Sparse, evidence: Sparse, vouched: Flags, scale: Scale) -> Self:
        """`evidence` holds those of the `follows` that came with no level. No level is read."""
        films = np.unique(ratings.indices)
        rows = positions(np.arange(ratings.shape[1]), films)
        compact = csr_array((ratings.data, rows[ratings.indices], ratings.indptr), (ratings.shape[0], len(films) + 1))
        stated, followers = without(pattern(follows), evidence), vouched_followers(evidence, vouched)
        onward = row_shares(pattern(evidence))
        company = Company.of(evidence, followers, onward, stated + csr_array(eye_array(stated.shape[0])))
        sources = Sources(compact, scale, vouched, network_standing(evidence))
        training = Training.begin(sources)
        members = training.crowd.profiles(compact)
        return cls(
            crowd=training.crowd,
            judge=training.judge(sources, company),
            appeal=training.appeal(sources, company, stated),
            films=films,
            rows=rows % (len(films) + 1),
            onward=onward,
            followers=followers,
            standing=sources.standing,
            bias=members.traits["bias"].copy(),
            position=members.position,
            taste=members.taste,
        )

    def film_rows(self, films: Ints) -> Ints:
        return self.rows.take(films, mode="clip")

    def member_rows(self, members: Ints) -> Ints:
        return np.minimum(members, len(self.bias) - 1)

    def by_row(self, by_id: Sparse) -> Sparse:
        """The same entries, with the crowd's rows as columns. Films that it does not know share the last."""
        return csr_array(
            (by_id.data, self.film_rows(by_id.indices), by_id.indptr), (by_id.shape[0], len(self.films) + 1)
        )
