from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, eye_array

from recommender.arrays import Flags, Floats, Ints, Sparse, padded, pattern, row_shares, without
from recommender.blend.appeal import Appeal
from recommender.blend.crowd import Crowd, Sources, network_standing
from recommender.blend.judge import Judge
from recommender.blend.network import Company, vouched_followers
from recommender.blend.training import Training
from recommender.data import Scale


@dataclass(frozen=True)
class SiteBlend:
    """The blend, fitted on a site. Its tables of members leave out the background raters."""

    crowd: Crowd
    judge: Judge
    appeal: Appeal
    onward: Sparse
    """With `followers` and `standing`, from the links that are evidence."""
    followers: Sparse
    standing: Floats
    bias: Floats
    position: Floats
    taste: Floats

    @classmethod
    def fit(cls, ratings: Sparse, follows: Sparse, evidence: Sparse, vouched: Flags, tags: Ints, scale: Scale) -> Self:
        """`evidence` holds those of the `follows` that came with no level. No level is read.

        `ratings` has a row for each of the members that those link, and then for each background rater.
        """
        members, background = len(vouched), ratings.shape[0] - len(vouched)
        onward, followers = row_shares(pattern(evidence)), vouched_followers(evidence, vouched)
        standing, stated = network_standing(evidence), padded(without(pattern(follows), evidence), background)
        left_out = stated + csr_array(eye_array(stated.shape[0]))
        company = Company.of(
            padded(evidence, background), padded(followers, background), padded(onward, background), left_out
        )
        vouched = np.pad(vouched, (0, background), constant_values=True)
        sources = Sources(ratings, scale, vouched, np.pad(standing, ((0, background), (0, 0))), tags, background)
        training = Training.begin(sources)
        profiles = training.crowd.profiles(ratings[:members])
        return cls(
            crowd=training.crowd,
            judge=training.judge(sources, company),
            appeal=training.appeal(sources, company, stated),
            onward=onward,
            followers=followers,
            standing=standing,
            bias=profiles.traits["bias"].copy(),
            position=profiles.position,
            taste=profiles.taste,
        )

    def member_rows(self, members: Ints) -> Ints:
        return np.minimum(members, len(self.bias) - 1)
