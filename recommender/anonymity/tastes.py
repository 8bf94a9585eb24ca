"""A model of how stars come about, from which new ones can be drawn.

A rating is the step of the scale on which members[u]·films[i] + noise[u]·N(0, 1) falls (an ordered probit). The
parameters are one sample of their posterior. A best fit would be too tame, and the drawn stars too easy or too hard.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr, ndtri

from recommender.arrays import Floats, Ints, Sparse, row_dots, row_numbers
from recommender.factors.trainer import FILM_BIAS, MEMBER_BIAS
from recommender.work import progress

FACTORS = 4
SWEEPS = 40
NOISE_DAMPING = 6
"""A member's noise starts from this many ratings of the usual noise."""
EDGE = 1e-6


class Tastes(NamedTuple):
    members: Floats
    """A row each. Where one side has its bias, the other has a 1."""
    films: Floats
    noise: Floats


class _Side:
    """The members' vectors or the films', with a row for each coordinate."""

    def __init__(self, owners: Ints, count: int, bias: int, random: Generator) -> None:
        self.owners, self.count, self.bias, self.random = owners.astype(np.intp), count, bias, random
        self.vectors = random.normal(0, 0.2, (2 + FACTORS, count))
        self.vectors[1 - bias] = 1
        self.variances = np.full(2 + FACTORS, 0.1)
        self.sizes = np.bincount(owners, minlength=count)
        self.fame = np.log2(self.sizes + 1).astype(np.intp)

    def sample(self, other: "_Side", errors: Floats, weights: Floats) -> None:
        """Draws each coordinate given all the others, and keeps `errors` in step."""
        for n in (self.bias, *range(2, 2 + FACTORS)):
            old, theirs = self.vectors[n], other.vectors[n][other.owners]
            usual = self._usual(old) if n == self.bias else 0
            weighted = weights * theirs
            evidence = np.bincount(self.owners, weighted * theirs, self.count)
            pull = np.bincount(self.owners, weighted * errors, self.count) + evidence * old + usual / self.variances[n]
            precision = evidence + 1 / self.variances[n]
            new = self.random.normal(pull / precision, precision**-0.5)
            errors -= (new - old)[self.owners] * theirs
            self.vectors[n] = new
            # Those with few ratings mostly echo the last variance, and would slow its way to the right one.
            self.variances[n] = np.average((new - usual) ** 2, weights=np.sqrt(self.sizes)) + EDGE

    def _usual(self, biases: Floats) -> Floats:
        """The mean bias of those with about as many ratings."""
        return (np.bincount(self.fame, biases) / (np.bincount(self.fame) + 1))[self.fame]


def sample_tastes(ratings: Sparse, random: Generator) -> Tastes:
    """By Gibbs sampling, in time linear in the ratings."""
    members = _Side(row_numbers(ratings), ratings.shape[0], MEMBER_BIAS, random)
    films = _Side(ratings.indices, ratings.shape[1], FILM_BIAS, random)
    _, steps, counts = np.unique(ratings.data, return_inverse=True, return_counts=True)
    cuts = ndtri(np.append(0, np.cumsum(counts)) / ratings.nnz)
    floors, ceilings = cuts[steps], cuts[steps + 1]
    expected = row_dots(members.vectors.T.copy(), members.owners, films.vectors.T.copy(), films.owners)
    variance, usual = np.ones(members.count), 0.6
    for _ in progress(range(SWEEPS), "Learning tastes"):
        noise = np.sqrt(variance)[members.owners]
        low, high = (ndtr((edge - expected) / noise) for edge in (floors, ceilings))
        errors = noise * ndtri(np.clip(low + (high - low) * random.random(ratings.nnz), EDGE, 1 - EDGE))
        scores, weights = expected + errors, noise**-2
        films.sample(members, errors, weights)
        members.sample(films, errors, weights)
        expected = scores - errors
        squares = np.bincount(members.owners, errors**2, members.count)
        variance = (NOISE_DAMPING * usual + squares) / random.chisquare(NOISE_DAMPING + members.sizes)
        usual = 1 / np.average(1 / variance, weights=np.sqrt(members.sizes))
    return Tastes(members.vectors.T.copy(), films.vectors.T.copy(), np.sqrt(variance))
