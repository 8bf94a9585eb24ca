"""Matrix factorization, plain and under each social penalty."""

from abc import abstractmethod
from dataclasses import dataclass, fields
from functools import partial
from typing import ClassVar

import numpy as np

from recommender.arrays import Floats, Ints, Sparse, pattern, row_numbers, row_sizes, with_values
from recommender.biases import FILM_DAMPING, MEMBER_DAMPING
from recommender.data import Dataset
from recommender.factors.penalties import Margin, Penalty, Pull, PullToAverage, Ranking, sample_unrelated
from recommender.factors.trainer import FACTORS, Factors, Trainer
from recommender.models.base import Model, Predictions
from recommender.models.parameters import choice, parameter
from recommender.overlap import Overlap, Overlaps, deviations


@dataclass(kw_only=True)
class MatrixFactorization(Model[Factors]):
    """Minimises ½ Σ (r(u,i) - mean - b_u - b_i - U_u·V_i)² + λ/2 (|U|² + |V|²), with λ = `regularization`.

    It always answers, and states no confidence.
    """

    name = "mf"
    learns = Factors

    factors: int = parameter(10, 1, 1000)
    regularization: float = parameter(15.0)
    biases: bool = True
    """If false, a rating is U_u·V_i alone, as in the papers."""
    member_damping: float = parameter(MEMBER_DAMPING)
    """λ for b_u."""
    film_damping: float = parameter(FILM_DAMPING)
    """λ for b_i."""
    epochs: int = parameter(60, 1, 100_000)
    learning_rate: float = parameter(0.1, 1e-6, 10)
    seed: int = parameter(0)

    def _learn(self, data: Dataset) -> Factors:
        return self._trainer().fit(data.ratings, np.random.default_rng(self.seed), None, np.inf)

    def _trainer(self) -> Trainer:
        return Trainer(**{field.name: getattr(self, field.name) for field in fields(Trainer)})

    def _predict(self, members: Ints, films: Ints) -> Predictions:
        ratings = np.clip(self.learned.ratings(members, films), *self.data.scale)
        return Predictions(ratings, np.full(len(members), np.nan))


@dataclass(kw_only=True)
class SocialFactorization(MatrixFactorization):
    """Adds `social` times a penalty from the network."""

    shapes: ClassVar[slice] = slice(None)
    """The part of a member's vector that the penalty acts on."""

    social: float = parameter(2.0, 0, 1e6)

    def _learn(self, data: Dataset) -> Factors:
        start, draws = np.random.default_rng(self.seed), np.random.default_rng([self.seed, 1])
        return self._trainer().fit(
            data.ratings, start, partial(self._gradient, self._penalty(data, draws)), self._radius()
        )

    def _gradient(self, penalty: Penalty, vectors: Floats) -> Floats:
        gradient = np.zeros_like(vectors)
        gradient[:, self.shapes] = self.social * penalty.gradient(np.ascontiguousarray(vectors[:, self.shapes]))
        return gradient

    def _radius(self) -> float:
        return np.inf

    @abstractmethod
    def _penalty(self, data: Dataset, random: np.random.Generator) -> Penalty: ...


@dataclass(kw_only=True)
class SocialRegularization(SocialFactorization):
    """Ma et al. (2011). `social` is their α or β, and s(u,f) is how alike u and a friend f rate."""

    similarity: str = choice("pcc", "vss")
    """On the films that both rated: Pearson's correlation mapped by (x+1)/2, or the cosine."""
    mutual: bool = False
    """Count two-way links only."""

    def _likeness(self, data: Dataset) -> Sparse:
        friends = pattern(data.trust)
        if self.mutual:
            friends = friends.multiply(friends.T).tocsr()
        is_pearson = self.similarity == "pcc"
        overlaps = Overlaps(deviations(data.ratings) if is_pearson else data.ratings)
        cosine = overlaps.of_pairs(Overlap.cosine, row_numbers(friends), friends.indices)
        return with_values(friends, (cosine + 1) / 2 if is_pearson else cosine.clip(0))


@dataclass(kw_only=True)
class SoRegAverage(SocialRegularization):
    """Pulls each member towards the average of their friends."""

    name = "soreg-average"

    def _penalty(self, data: Dataset, random: np.random.Generator) -> Penalty:
        return PullToAverage(self._likeness(data))


@dataclass(kw_only=True)
class SoRegIndividual(SocialRegularization):
    """Pulls each member towards each friend."""

    name = "soreg-individual"

    social: float = parameter(0.3, 0, 1e6)

    def _penalty(self, data: Dataset, random: np.random.Generator) -> Penalty:
        return Pull(self._likeness(data))


@dataclass(kw_only=True)
class TrustFactorization(SocialFactorization):
    """MF-T (Forsati et al. 2014, reconstructed): ½ Σ_u mean_j t(u,j) |U_u - U_j|², over those j whom u trusts."""

    name = "mf-t"

    def _penalty(self, data: Dataset, random: np.random.Generator) -> Penalty:
        return Pull(_averaged(data.unit_trust))


@dataclass(kw_only=True)
class DistrustFactorization(SocialFactorization):
    """MF-D (Forsati et al. 2014, reconstructed): -½ Σ_u mean_k |U_u - U_k|², over those k whom u distrusts."""

    name = "mf-d"
    shapes = FACTORS

    social: float = parameter(3.0, 0, 1e6)
    radius: float = parameter(1.0, 1e-6)
    """The greatest |U_u|. Without a bound, pushing further would always pay."""

    def _radius(self) -> float:
        return self.radius

    def _penalty(self, data: Dataset, random: np.random.Generator) -> Penalty:
        return Pull(-_averaged(pattern(data.distrust)))


@dataclass(kw_only=True)
class SignedFactorization(SocialFactorization):
    """MF-TD (Forsati et al. 2014, reconstructed): the trusted lie nearer than the distrusted, by a margin."""

    name = "mf-td"
    shapes = FACTORS

    social: float = parameter(3.0, 0, 1e6)

    def _penalty(self, data: Dataset, random: np.random.Generator) -> Penalty:
        return Margin(data.trust, data.distrust, random)


@dataclass(kw_only=True)
class PushTrust(SocialFactorization):
    """Forsati et al. (2015, reconstructed): the trusted rank above the unrelated, and both above the distrusted."""

    name = "pushtrust"
    shapes = FACTORS

    social: float = parameter(3.0, 0, 1e6)
    unrelated: int = parameter(10, 0, 200)
    """How many unrelated members are sampled for each member."""

    def _penalty(self, data: Dataset, random: np.random.Generator) -> Penalty:
        return Ranking(data.trust, data.distrust, sample_unrelated(data.links, self.unrelated, random))


def _averaged(links: Sparse) -> Sparse:
    """Each link divided by how many its member has."""
    return with_values(links, links.data / row_sizes(links)[row_numbers(links)])
