"""Fits a vector to each member and each film, under a penalty from the network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ints, Sparse, batches, row_dots, row_numbers, row_sizes, with_values
from recommender.work import in_parallel, progress

BLOCK_RATINGS = 150_000
MEAN_MEMORY, SQUARE_MEMORY = 0.8, 0.99
"""Adam's β1 and β2."""
SPREAD = 0.1
"""The standard deviation of the factors at the start."""
MEMBER_BIAS, FILM_BIAS, FACTORS = 0, 1, slice(2, None)
"""The columns of a vector. Where one side has its bias the other has a 1, so a prediction is one dot product."""


class Factors(NamedTuple):
    """A rating is mean + unit · members[u]·films[i]. The last row of each table is for the unknown, -1."""

    mean: float
    unit: float
    members: Floats
    films: Floats

    def ratings(self, members: Ints, films: Ints) -> Floats:
        return self.mean + self.unit * row_dots(self.members, members, self.films, films)


class Side:
    """The members' vectors or the films', moved by Adam (Kingma and Ba 2015) while the other side stays still.

    Its loss is ½ Σ (r - U_u·V_i)² + ½ Σ `decay` · U², where `decay` has a value for each column.
    Only the columns in which `free` is 1 move.
    """

    def __init__(self, ratings: Sparse, vectors: Floats, decay: Floats, free: Floats) -> None:
        self.vectors, self._decay, self._free = vectors, decay, free
        self._blocks = [(rows, ratings[rows]) for rows in batches(row_sizes(ratings), BLOCK_RATINGS)]
        self._mean, self._square = np.zeros_like(vectors), np.zeros_like(vectors)

    def gradient(self, other: Floats, penalty: Callable[[Floats], Floats] | None = None) -> Floats:
        tasks = [partial(self._fit_gradient, *block, other) for block in self._blocks]
        tasks = [partial(penalty or np.zeros_like, self.vectors), *tasks]
        social, *fit = in_parallel(call, tasks) if len(self._blocks) > 1 else map(call, tasks)
        gradient = np.concatenate(fit)
        gradient += social
        gradient *= self._free
        return gradient

    def step(self, gradient: Floats, number: int, rate: float) -> None:
        self._mean += (1 - MEAN_MEMORY) * (gradient - self._mean)
        self._square += (1 - SQUARE_MEMORY) * (gradient**2 - self._square)
        unbiased = (1 - SQUARE_MEMORY**number) ** 0.5 / (1 - MEAN_MEMORY**number)
        self.vectors -= rate * unbiased * self._mean / (np.sqrt(self._square) + 1e-6)

    def _fit_gradient(self, rows: Ints, ratings: Sparse, other: Floats) -> Floats:
        own = self.vectors.take(rows, axis=0)
        errors = row_dots(own, row_numbers(ratings), other, ratings.indices) - ratings.data
        return with_values(ratings, errors) @ other + self._decay * own


@dataclass(frozen=True)
class Trainer:
    """Ratings are divided by their standard deviation, so that the same settings suit any scale."""

    factors: int
    epochs: int
    learning_rate: float
    regularization: float
    member_damping: float
    film_damping: float
    biases: bool

    def fit(
        self, ratings: Sparse, random: np.random.Generator, penalty: Callable[[Floats], Floats] | None, radius: float
    ) -> Factors:
        """`penalty` gives a gradient for the members' vectors, and `radius` bounds the length of their factors."""
        mean = float(ratings.data.mean()) if ratings.nnz else 0.0
        unit = float(ratings.data.std()) if ratings.nnz and np.ptp(ratings.data) else 1.0
        mean *= self.biases
        standard = with_values(ratings, (ratings.data - mean) / unit)
        members = self._side(standard, MEMBER_BIAS, self.member_damping, random)
        films = self._side(standard.T.tocsr(), FILM_BIAS, self.film_damping, random)
        unknown_member, unknown_film = np.eye(2, 2 + self.factors)[[FILM_BIAS, MEMBER_BIAS]]
        for epoch in progress(range(self.epochs), "Factorizing"):
            rate = self.learning_rate * (1 - epoch / self.epochs)
            films.step(films.gradient(members.vectors), epoch + 1, rate)
            members.step(members.gradient(films.vectors, penalty), epoch + 1, rate)
            if radius < np.inf:
                factors = members.vectors[:, FACTORS]
                factors /= np.maximum(np.linalg.norm(factors, axis=1, keepdims=True) / radius, 1)
        return Factors(
            mean, unit, np.vstack([members.vectors, unknown_member]), np.vstack([films.vectors, unknown_film])
        )

    def _side(self, ratings: Sparse, bias: int, damping: float, random: np.random.Generator) -> Side:
        vectors = random.normal(0, SPREAD, (ratings.shape[0], 2 + self.factors))
        vectors[row_sizes(ratings) == 0] = 0
        decay, free = np.full(2 + self.factors, float(self.regularization)), np.ones(2 + self.factors)
        vectors[:, bias], decay[bias], free[bias] = 0, damping, self.biases
        vectors[:, 1 - bias], free[1 - bias] = 1, 0
        return Side(ratings, vectors, decay, free)
