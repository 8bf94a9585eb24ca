"""The bias baseline: everyone's mean, plus how the member rates, plus how the film is rated."""

from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Sparse, ratio, row_numbers, row_sizes

MEMBER_DAMPING = 4.0
FILM_DAMPING = 5.0
ROUNDS = 10


class Biases(NamedTuple):
    mean: float
    members: Floats
    films: Floats


def fit_biases(ratings: Sparse, member_damping: float = MEMBER_DAMPING, film_damping: float = FILM_DAMPING) -> Biases:
    """Alternating least squares (Koren 2010), with λ2 = `film_damping` and λ3 = `member_damping`.

    Damping acts as that many average ratings, so a few ratings move a bias only a little.
    """
    member_count, film_count = ratings.shape
    mean = float(ratings.data.mean()) if ratings.nnz else 0.0
    member, film, residual = row_numbers(ratings), ratings.indices, ratings.data - mean
    member_weight = row_sizes(ratings) + member_damping
    film_weight = np.bincount(film, minlength=film_count) + film_damping
    members: Floats = np.zeros(member_count)
    for _ in range(ROUNDS):
        films = ratio(np.bincount(film, residual - members[member], film_count), film_weight)
        members = ratio(np.bincount(member, residual - films[film], member_count), member_weight)
    return Biases(mean, members, films)
