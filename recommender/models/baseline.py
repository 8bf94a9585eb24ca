from dataclasses import dataclass

import numpy as np

from recommender.arrays import Ints
from recommender.biases import FILM_DAMPING, MEMBER_DAMPING, Biases, fit_biases
from recommender.data import Dataset
from recommender.models.base import Model, Predictions
from recommender.models.parameters import parameter


@dataclass(kw_only=True)
class Baseline(Model[Biases]):
    """Member and film biases alone. It always answers, and states no confidence."""

    name = "baseline"
    learns = Biases

    member_damping: float = parameter(MEMBER_DAMPING)
    film_damping: float = parameter(FILM_DAMPING)

    def _learn(self, data: Dataset) -> Biases:
        return fit_biases(data.ratings, self.member_damping, self.film_damping)

    def _predict(self, members: Ints, films: Ints) -> Predictions:
        mean, member_bias, film_bias = self.learned
        ratings = mean + np.append(member_bias, 0)[members] + np.append(film_bias, 0)[films]
        return Predictions(np.clip(ratings, *self.data.scale), np.full(len(members), np.nan))
