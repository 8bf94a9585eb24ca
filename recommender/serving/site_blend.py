from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ints, Sparse
from recommender.blend.appeal import Appeal
from recommender.blend.crowd import Crowd
from recommender.blend.judge import Judge


class Portraits(NamedTuple):
    """What the blend reads of each member when it predicts for someone who knows them."""

    bias: Floats
    position: Floats
    taste: Floats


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

    def member_rows(self, members: Ints) -> Ints:
        return np.minimum(members, len(self.bias) - 1)
