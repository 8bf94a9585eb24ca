"""What everyone's ratings say about each film."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from recommender.arrays import Flags, Floats, Ints, Sparse, pattern, row_numbers, row_sizes, with_values
from recommender.blend.factors import leading_basis, ridge, softened, unit_rows
from recommender.blend.guard import Guard
from recommender.blend.likeness import Likeness
from recommender.blend.tags import Repute, no_tags
from recommender.blend.tally import Tally
from recommender.blend.traits import (
    CORNER_TRAITS,
    FILM,
    FILM_DAMPING,
    LOW,
    MEMBER_DAMPING,
    Norms,
    Traits,
    bias_and_noise,
    describe_audiences,
    member_traits,
)
from recommender.data import Scale

ROUNDS = 4
FEWEST_FACTORS, MOST_FACTORS = 32, 64
FACTORS_PER_RATER = 6
"""The more raters a film has on average, the more factors there are to find."""
RIDGE = 10.0
USUAL_DEVIATION = 0.22
"""As a share of the scale: what is assumed until there are enough ratings to tell."""


class Sources(NamedTuple):
    """What a crowd is fitted from. The last member and the last film have no ratings, and stand for newcomers."""

    ratings: Sparse
    scale: Scale
    vouched: Flags
    standing: Floats
    """Members × factors: where each stands in the network of links that are evidence."""
    tags: Ints | None = None
    """Films × slots."""
    background: int = 0
    """How many raters follow the last member. They are vouched for, and have no links."""


class Profiles(NamedTuple):
    """Members as their own ratings describe them."""

    traits: Traits
    position: Floats
    """The kind of film that they watch."""
    taste: Floats
    """The kind that they rate above expectation."""
    slotted: Sparse
    """Their residuals on the best-known films."""
    leanings: Floats


@dataclass(frozen=True)
class Crowd:
    norms: Norms
    films: Traits
    position: Floats
    """Films × factors, of length 1: close for films that the same members watch."""
    corners: Floats
    """Factors × (member bias, film bias): how each varies with position."""
    likeness: Likeness
    response: Floats
    """How a film's residuals vary with its raters' position."""
    standing: Floats
    """Where its raters stand in the network."""
    standing_response: Floats
    repute: Repute

    def profiles(self, ratings: Sparse) -> Profiles:
        """Describes any members by their ratings, whether or not the crowd was fitted on them."""
        standard = with_values(ratings, self.norms.standard(ratings.data))
        traits, residuals = member_traits(standard, self.films, self.norms)
        position = _position(ratings, self.films, self.position)
        traits["corner_bias"], traits["corner_film_bias"] = (position @ self.corners).T
        by_member = with_values(ratings, residuals)
        taste = ridge(by_member, np.exp(-self.films["noise"][ratings.indices]), self.position, RIDGE)
        slotted = self.likeness.slotted(by_member)
        return Profiles(traits, position, taste, slotted, self.likeness.leanings(slotted, traits["noise"]))

    def gaps(self, stars: Floats, films: Ints) -> Floats:
        """Ratings, standardised and less their films' biases."""
        gaps: Floats = self.norms.standard(stars) - self.films["bias"][films]
        return gaps

    @classmethod
    def fit(cls, sources: Sources, start: Floats | None = None) -> tuple[Self, Floats, Floats]:
        """Also gives the weight of each rating, and a `start` that speeds up a fit on nearly the same ratings."""
        ratings = sources.ratings
        norms, films, weights = _fit_biases(sources)
        standard = with_values(ratings, norms.standard(ratings.data))
        members, residuals = member_traits(standard, films, norms)
        rater, tally = members.take(row_numbers(ratings)), Tally(ratings.indices, len(films), weights)
        describe_audiences(films, tally, standard.data, residuals, rater, norms)

        watched = softened(with_values(ratings, weights), 20)
        factors = np.clip(FACTORS_PER_RATER * ratings.nnz // len(films), FEWEST_FACTORS, MOST_FACTORS)
        basis = leading_basis(watched, int(factors) if start is None else start.shape[1], start)
        position = unit_rows(watched.T @ basis)
        member_position = _position(ratings, films, position)
        member_weights = row_sizes(ratings) / (row_sizes(ratings) + MEMBER_DAMPING) * sources.vouched
        by_members = _trend(member_position, members["bias"] * sources.vouched, member_weights)
        own = np.column_stack([films[name] for name in CORNER_TRAITS])
        by_films = _trend(position, own, tally.count / (tally.count + FILM_DAMPING))
        for name, values in zip(CORNER_TRAITS, (position @ by_films).T, strict=True):
            films[f"corner_{name}"] = values

        order = with_values(ratings, np.arange(ratings.nnz, dtype=np.int32)).T.tocsr()
        by_film = with_values(order, residuals[order.data])
        heed = (weights * np.exp(-rater["noise"]))[order.data]
        # A tag pools many films, so even the little that the unvouched may do to each would add up.
        by_vouched = tally.weighted(sources.vouched[row_numbers(ratings)])
        tags = no_tags(films) if sources.tags is None else sources.tags
        crowd = cls(
            norms=norms,
            films=films,
            position=position,
            corners=np.column_stack([by_members, by_films[:, 0]]),
            likeness=Likeness.fit(with_values(ratings, residuals), weights, tally.count, norms.variance),
            response=ridge(by_film, heed, member_position, RIDGE),
            standing=unit_rows(with_values(order, weights[order.data]) @ sources.standing),
            standing_response=ridge(by_film, heed, sources.standing, RIDGE),
            repute=Repute.fit(tags, by_vouched, standard.data - rater["bias"]),
        )
        return crowd, weights, basis


def network_standing(links: Sparse) -> Floats:
    """Members × factors, of length 1: close for members between whom a walk passes easily, in either direction."""
    if not links.nnz:
        return np.zeros((links.shape[0], 0), np.float32)
    both_ways = softened(pattern(links + links.T), 10)
    return unit_rows(both_ways @ leading_basis(both_ways, FEWEST_FACTORS))


def _fit_biases(sources: Sources) -> tuple[Norms, Traits, Floats]:
    """The norms, each film's bias, noise and fame, and the weight that the guard gives each rating."""
    ratings, (low, high) = sources.ratings, sources.scale
    guard = Guard(ratings, sources.vouched, sources.scale, ratings.shape[0] - sources.background)
    mean = _average(ratings.data, guard.calm, (low + high) / 2, 1)
    usual = (USUAL_DEVIATION * (high - low or 1)) ** 2
    norms = Norms(mean, _average((ratings.data - mean) ** 2, guard.calm, usual, 5) ** 0.5)
    stars, variance = norms.standard(ratings.data), 0.7

    by_member, by_film = Tally(row_numbers(ratings), ratings.shape[0]), Tally(ratings.indices, ratings.shape[1])
    residuals, precision = stars, np.ones_like(stars)
    for _ in range(ROUNDS):
        weights = guard.weights(residuals * norms.deviation, precision, FILM_DAMPING)
        guarded = by_film.weighted(weights)
        bias, noise = bias_and_noise(guarded, residuals, precision, FILM_DAMPING, variance)
        own_bias, own_noise = bias_and_noise(
            by_member, stars - bias[by_film.keys], np.exp(-noise)[by_film.keys], MEMBER_DAMPING, variance
        )
        residuals, precision = stars - own_bias[by_member.keys], np.exp(-own_noise)[by_member.keys]
        variance = _average((residuals - bias[by_film.keys]) ** 2, weights, 0.7, 5)

    films = np.zeros(ratings.shape[1], FILM)
    films["bias"], films["noise"], films["fame"] = bias, noise, np.log1p(guarded.count)
    top = float(norms.standard(high))
    shares = (stars >= top, stars <= LOW, films["fame"][by_film.keys], np.log1p(by_member.count)[by_member.keys])
    return Norms(mean, norms.deviation, top, variance, *(_average(x, weights, 0, 0.01) for x in shares)), films, weights


def _average(values: Floats, weights: Floats, assumed: float, damping: float) -> float:
    return float((np.sum(values * weights, dtype=float) + assumed * damping) / (weights.sum(dtype=float) + damping))


def _position(ratings: Sparse, films: Traits, position: Floats) -> Floats:
    """Rare films say the most about who watches them."""
    return unit_rows(with_values(ratings, (np.exp(films["fame"][ratings.indices]) + 9) ** -0.5) @ position)


def _trend(position: Floats, traits: Floats, weights: Floats) -> Floats:
    """Ridge regression of traits that have already been damped, each to the given share of its size."""
    spread = (position.T * weights.astype(np.float32)) @ position + 10 * np.eye(position.shape[1])
    return np.linalg.solve(spread, position.T @ traits).astype(np.float32)
