"""Which films a member is likeliest to watch and like. That is not the same as which they would rate highest."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import vstack

from recommender.arrays import (
    Floats,
    Ints,
    Sparse,
    batches,
    greatest,
    heads_of,
    only,
    pattern,
    row_dots,
    row_numbers,
    row_sizes,
    values_at,
    with_values,
    without,
)
from recommender.blend.crowd import Crowd, Profiles
from recommender.blend.factors import gram
from recommender.blend.features import Surroundings
from recommender.blend.perceptron import Perceptron
from recommender.data import Scale
from recommender.work import in_parallel

NEIGHBOURS = 100
BLOCK_PAIRS = 4_000_000
EASE_DAMPING = 60
FILM_TRAITS = ("bias", "fame", "top_share", "audience_activity", "novice_share", "audience_film_fame")
MEMBER_TRAITS = ("bias", "activity", "film_fame", "noise")


def liked(ratings: Sparse, scale: Scale) -> Sparse:
    """The films that each member liked. Each counts for less, the more they like."""
    likes = only(ratings, ratings.data >= scale.liked_from)
    return with_values(likes, np.repeat((row_sizes(likes) + 5).astype(np.float32) ** -0.25, row_sizes(likes)))


@dataclass(frozen=True)
class Viewings:
    """Which films are watched by the same members."""

    neighbours: Sparse
    """Films × films, with each film's strongest."""
    regression: Floats
    """Among the crowd's best-known films, EASE (Steck 2019): each film regressed on all the others."""
    likes: Floats
    most_liked: Ints

    @classmethod
    def fit(cls, crowd: Crowd, ratings: Sparse, weights: Floats, scale: Scale) -> Self:
        activity = (row_sizes(ratings) + 5).astype(np.float32)[row_numbers(ratings)]
        fame = np.exp(crowd.films["fame"])[ratings.indices] + 9
        outward = with_values(ratings, weights / np.sqrt(activity * fame)).T.tocsr()
        inward = with_values(ratings, weights * fame**-0.25)
        pairs = np.minimum(pattern(outward) @ row_sizes(ratings), ratings.shape[1])
        parts = in_parallel(lambda films: greatest(outward[films] @ inward, NEIGHBOURS), batches(pairs, BLOCK_PAIRS))

        known = crowd.likeness.slotted(with_values(ratings, weights * activity**-0.25))
        inverse = np.linalg.inv(gram(known) + EASE_DAMPING * np.eye(known.shape[1], dtype=np.float32))
        regression = -inverse / inverse.diagonal()
        np.fill_diagonal(regression, 0)

        likes = pattern(liked(ratings, scale)).multiply(with_values(ratings, weights)).sum(axis=0)
        most_liked = np.lexsort((-crowd.films["fame"], -likes))[: np.count_nonzero(crowd.films["fame"])]
        return cls(vstack(parts, format="csr"), regression, likes, most_liked)


class Viewers(NamedTuple):
    """Some members, a row each."""

    ratings: Sparse
    profiles: Profiles
    around: Surroundings
    network: tuple[Sparse, Sparse, Sparse]
    """Rows × films: the sum of `liked` over friends, over followers, and further out."""


def candidates(crowd: Crowd, viewings: Viewings, viewers: Viewers, scale: Scale, count: int) -> tuple[Sparse, Floats]:
    """Up to `count` unrated films for each member with a first score, and the inputs for a better one."""
    rated, profiles, around = pattern(viewers.ratings), viewers.profiles, viewers.around
    near = (10 * (films @ viewings.neighbours) for films in (rated, pattern(liked(viewers.ratings, scale))))
    signs = [without(sign, rated) for sign in (*near, *(3 * likes for likes in viewers.network))]
    network = signs[2] + signs[3] + 0.3 * signs[4]
    network.data *= np.exp(0.15 * crowd.films["fame"][network.indices])
    first = _of_best(signs[0]) + 0.5 * _of_best(network) + 0.2 * without(_popular(viewings, rated, count), rated)
    chosen = greatest(first, count)
    chosen.sort_indices()

    rows, films = row_numbers(chosen), chosen.indices
    member, film, slots = profiles.traits.take(rows), crowd.films.take(films), crowd.likeness.slots[films]
    regressed = (pattern(profiles.slotted) @ viewings.regression)[rows, slots]
    columns = [chosen.data, regressed, regressed * np.exp(-member["activity"] / 2), np.log1p(viewings.likes[films])]
    for sign in signs:
        values = values_at(sign, chosen)
        columns += [np.log1p(values), values / (_best(sign)[rows] + 1e-6)]
    columns += [film[name] for name in FILM_TRAITS] + [member[name] for name in MEMBER_TRAITS]
    columns += [member["bias_slope"] * film["bias"], around.counts[rows][:, ::2]]
    columns.append(row_dots(profiles.leanings, rows, crowd.likeness.themes, slots))
    for by_member, by_film in (
        (profiles.position, crowd.position),
        (profiles.taste, crowd.position),
        (around.position, crowd.position),
        (around.standing, crowd.standing),
    ):
        columns.append(row_dots(by_member, rows, by_film, films))
    return chosen, np.column_stack(columns).astype(np.float32, copy=False)


@dataclass(frozen=True)
class Appeal:
    viewings: Viewings
    perceptron: Perceptron

    def scores(self, crowd: Crowd, viewers: Viewers, scale: Scale, count: int) -> Sparse:
        """Rows × films: for each candidate, the log odds that the member goes on to like it, plus a constant."""
        chosen, inputs = candidates(crowd, self.viewings, viewers, scale, count)
        return with_values(chosen, prior_odds(inputs) + self.perceptron(inputs)[:, 0])


def prior_odds(inputs: Floats) -> Floats:
    return np.log(inputs[:, 0] + 0.05) - 1


def _popular(viewings: Viewings, rated: Sparse, count: int) -> Sparse:
    """For each row, enough of the most liked films to leave `count` that it has not rated."""
    popular = heads_of(viewings.most_liked, row_sizes(rated) + count, rated.shape[1])
    return with_values(popular, (viewings.likes[popular.indices] + 0.5) / (viewings.likes.max() + 0.5))


def _best(matrix: Sparse) -> Floats:
    return np.maximum.reduceat(np.append(matrix.data, np.float32(0)), matrix.indptr[:-1]) * (row_sizes(matrix) > 0)


def _of_best(matrix: Sparse) -> Sparse:
    return with_values(matrix, matrix.data / np.repeat(_best(matrix), row_sizes(matrix)))
