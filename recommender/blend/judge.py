"""From features to a rating, its 80% range and its parts."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtri

from recommender.arrays import Floats, Ints
from recommender.blend.features import Features
from recommender.blend.network import Voice
from recommender.blend.perceptron import Perceptron
from recommender.blend.traits import FILM, MEMBER, Norms
from recommender.data import Scale

HELD = 0.8
COLD_UNDER = 5
EPOCHS = 8
COLD_WEIGHT = 2
MEAN_TO_DEVIATION = np.sqrt(np.pi / 2)
_NORMAL_ERRORS = ndtri(np.linspace(0.5, 1, 40, endpoint=False)) * MEAN_TO_DEVIATION * 1.1
"""Stand-ins for errors where a site has yet to make any. They are wide, as its own spread flatters a small site."""


class Explanations(NamedTuple):
    """One entry per pair. The last five add up to the rating."""

    ratings: Floats
    confidence: Floats
    low: Floats
    high: Floats
    everyone: Floats
    """What a newcomer would be told."""
    how_i_rate: Floats
    films_i_rated: Floats
    further: Floats
    friends: Floats


@dataclass(frozen=True)
class Judge:
    """Learns how the priors go wrong, and how large the error that remains will be."""

    perceptron: Perceptron
    reach: Floats
    """The half-width of the range, in expected errors: for most members, and for cold-start ones."""

    @classmethod
    def train(cls, features: Features, ratings: Floats, weights: Floats, seed: int) -> Self:
        """The standardised `ratings` had no part in their features. With few of them, little is learned."""
        random, inputs = np.random.default_rng(seed), features.table()
        perceptron = Perceptron.start(inputs, 2, random)
        missed, usual_error = ratings - features.priors().sum(axis=1), _usual_error(features)
        is_cold = _is_cold(features)
        heed = weights * np.where(is_cold, COLD_WEIGHT, 1) * 0.65 / usual_error

        def gradient(outputs: Floats, rows: Ints) -> Floats:
            error = outputs[..., 0] - missed[rows]
            outputs[..., 1] = 0.3 * (outputs[..., 1] + usual_error[rows] - np.abs(error)) * weights[rows]
            outputs[..., 0] = error * heed[rows]
            return outputs

        perceptron.train(inputs, gradient, EPOCHS, random)
        rows, outputs = perceptron.unseen(inputs)
        errors = np.abs(outputs[:, 0] - missed[rows]) / _error(usual_error[rows], outputs)
        reach = [_reach(errors, weights[rows] * (is_cold[rows] == cold)) for cold in (False, True)]
        return cls(perceptron, np.array(reach))

    def explain(
        self, features: Features, voices: tuple[Voice, Voice], norms: Norms, scale: Scale, parts: bool = True
    ) -> Explanations:
        """Each part is what one more group of features changes. Stated trust comes last, as a weighted mean.

        Without `parts`, which is quicker, "everyone" holds all that was learned.
        """
        inputs, ends = features.table(), np.cumsum([group.shape[1] for group in features])
        priors = np.cumsum(features.priors(), axis=1).T
        if parts:
            shown = np.arange(ends[-1]) < ends[:, None, None]
            outputs = self.perceptron((inputs * shown).reshape(-1, ends[-1])).reshape(len(ends), -1, 2)
        else:
            outputs, priors = np.repeat(self.perceptron(inputs)[None], len(ends), axis=0), priors[-1]
        stages = np.clip(norms.mean + norms.deviation * (priors + outputs[..., 0]).astype(np.float64), *scale)
        steps = np.diff(stages, axis=0, prepend=0)

        friends, further = voices
        for step, voice in ((-1, friends), (-2, further)):
            steps[step] += voice.weight * (voice.stars - stages[-1]) / (1 + friends.weight + further.weight)
        ratings = np.clip(steps.sum(axis=0), *scale)
        error = norms.deviation * _error(_usual_error(features), outputs[-1]).astype(np.float64)
        error = np.hypot(error, (ratings - stages[-1]) / 3)  # friends who disagree with all the rest may be wrong
        half = error * self.reach[_is_cold(features).astype(int)]
        low, high = np.clip(ratings - half, *scale), np.clip(ratings + half, *scale)
        return Explanations(ratings, scale.confidence((MEAN_TO_DEVIATION * error) ** 2), low, high, *steps)


def _trait(group: Floats, record: np.dtype[np.void], name: str) -> Floats:
    return group[:, (record.names or ()).index(name)]


def _is_cold(features: Features) -> Floats:
    return _trait(features.how_i_rate, MEMBER, "activity") < np.log(COLD_UNDER + 0.5)


def _usual_error(features: Features) -> Floats:
    """The expected absolute error before anything is learned: more for the noisy, and for the little known."""
    member, film = features.how_i_rate, features.everyone
    noise = np.exp(_trait(member, MEMBER, "noise") + _trait(film, FILM, "noise"))
    unknown = np.exp(-_trait(member, MEMBER, "activity")) + np.exp(-_trait(film, FILM, "fame"))
    return 0.65 * np.sqrt(noise * (1 + 0.3 * unknown))


def _error(usual: Floats, outputs: Floats) -> Floats:
    return np.maximum(usual + outputs[:, 1], 0.15)


def _reach(errors: Floats, weights: Floats) -> float:
    weights = np.append(weights, np.ones(len(_NORMAL_ERRORS)))
    return float(np.quantile(np.append(errors, _NORMAL_ERRORS), HELD, weights=weights, method="inverted_cdf"))
