"""Methods that predict a weighted mean of neighbours' ratings, and differ in how they weigh a neighbour."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints, Sparse, positions, ratio, with_values
from recommender.models.base import Model, Nothing, Predictions
from recommender.models.parameters import parameter
from recommender.mole import HORIZON, THRESHOLD, Mole
from recommender.overlap import Overlaps, deviations, member_means
from recommender.pairs import Block, for_blocks, width_for
from recommender.reach import SOURCES


@dataclass(kw_only=True)
class Neighbours(Model[Nothing]):
    """A subject's neighbours vote on an object: members on a film or, turned about, films on a member.

    Nobody is their own neighbour. Confidence says how far the votes agree, by TrustWalker's formula.
    """

    @abstractmethod
    def _weights(self, subjects: Ints, voters: Ints) -> Floats:
        """`voters` × `subjects`: how much each vote counts. None is negative."""

    def _poll(self, votes: Sparse, subjects: Ints, objects: Ints, offsets: Floats | float = 0) -> Predictions:
        """`votes` is objects × voters."""

        def moments(block: Block) -> Floats:
            cast = votes[block.objects]
            voters = np.flatnonzero(np.bincount(cast.indices))
            cast = csr_array((cast.data, positions(cast.indices, voters), cast.indptr), (cast.shape[0], len(voters)))
            weights = self._weights(block.subjects, voters)
            weights[voters[:, None] == block.subjects] = 0
            sums = (with_values(cast, cast.data**power) @ weights for power in range(3))
            return np.array([table[block.object, block.subject] for table in sums])

        width = min(SOURCES, width_for(votes.shape[1]))
        total, first, second = for_blocks(moments, subjects, objects, width, "Asking neighbours", (3,))
        mean, scale = ratio(first, total, np.nan), self.data.scale
        return Predictions(np.clip(offsets + mean, *scale), scale.confidence(ratio(second, total) - mean**2))


@dataclass(kw_only=True)
class MemberNeighbours(Neighbours):
    """mean(u) + Σ_v w(u,v) · (r(v,i) - mean(v)) / Σ_v w(u,v), over the film's raters v."""

    centred: bool = True
    """If false, the weighted mean of the raw ratings."""

    def _prepare(self) -> None:
        ratings = self.data.ratings
        self._votes = (deviations(ratings) if self.centred else ratings).T.tocsr()
        self._offsets = np.append(member_means(ratings) * self.centred, 0)

    def _predict(self, members: Ints, films: Ints) -> Predictions:
        return self._poll(self._votes, members, films, self._offsets[members])


@dataclass(kw_only=True)
class MoleTrust(MemberNeighbours):
    """w(u,v) is the trust that spreads from u to v (Massa and Avesani 2007)."""

    name = "moletrust"

    horizon: int = parameter(HORIZON, 1, 100)
    threshold: float = parameter(THRESHOLD, 0, 1)
    """The least trust, on 0-1, at which a member passes trust on."""

    def _prepare(self) -> None:
        super()._prepare()
        self._mole = Mole(self.data, self.horizon, self.threshold)

    def _weights(self, subjects: Ints, voters: Ints) -> Floats:
        return self._mole.trust(subjects, voters)


@dataclass(kw_only=True)
class UserPearson(MemberNeighbours):
    """w(u,v) is the two members' correlation on the films that both rated, where that is positive."""

    name = "user-pearson"

    def _prepare(self) -> None:
        super()._prepare()
        self._overlaps = Overlaps(deviations(self.data.ratings))

    def _weights(self, subjects: Ints, voters: Ints) -> Floats:
        return self._overlaps.between(subjects, voters).cosine().clip(0)


@dataclass(kw_only=True)
class MaxDifference(MemberNeighbours):
    """w(u,v) = 1 - their largest disagreement on any film / the scale's range (Golbeck 2009)."""

    name = "max-difference"

    def _prepare(self) -> None:
        super()._prepare()
        self._overlaps = Overlaps(self.data.ratings)

    def _weights(self, subjects: Ints, voters: Ints) -> Floats:
        low, high = self.data.scale
        return np.fmax(1 - self._overlaps.between(subjects, voters).largest_gap() / (high - low or 1), 0)


@dataclass(kw_only=True)
class ItemPearson(Neighbours):
    """The member's own ratings, weighted by each film's positive correlation with this one (see `FilmSimilarity`)."""

    name = "item-pearson"

    def _prepare(self) -> None:
        self._overlaps = Overlaps(deviations(self.data.ratings).T.tocsr())

    def _weights(self, subjects: Ints, voters: Ints) -> Floats:
        return self._overlaps.between(subjects, voters).cosine().clip(0)

    def _predict(self, members: Ints, films: Ints) -> Predictions:
        return self._poll(self.data.ratings, films, members)
