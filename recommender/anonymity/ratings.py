"""Draws ratings for made-up people: films from their group's pool, and stars from their tastes."""

import numpy as np
from numpy.random import Generator

from recommender.anonymity.groups import People, by_rank, voices
from recommender.arrays import (
    Floats,
    Ints,
    Sparse,
    entries_of,
    only,
    row_dots,
    row_numbers,
    row_sizes,
    sparse,
    with_values,
)
from recommender.biases import fit_biases
from recommender.work import progress

FEWEST_RATERS = 5
"""A film that fewer members rate is never named."""
LONE_CHANCE = 1 / 4
"""The most that one member's rating adds to the chance that a row has the film."""
NOISE_SCALES = (0.75, 1.0, 1.25)
SHORTEST_COPY = 3
"""Rows with fewer ratings are bound to equal somebody's by chance."""


def raters(ratings: Sparse) -> Ints:
    return np.bincount(ratings.indices, minlength=ratings.shape[1])


def draw_ratings(real: Sparse, groups: list[Ints], people: People, random: Generator) -> Sparse:
    """The real films keep their columns, in which the rare ones are empty. Nameless stand-ins follow."""
    drawn = [_films(real, members, people.ratings[members], random) for members in progress(groups, "Drawing")]
    rows, films = map(np.concatenate, zip(*drawn, strict=True))
    columns, models = _with_stand_ins(films, raters(real), random)
    tastes = people.tastes
    expected = row_dots(tastes.members, rows, tastes.films, models[columns])
    scores = sparse(rows, columns, expected, (real.shape[0], len(models)))
    return _without_copies(_starred(scores, tastes.noise, real, random), real, random)


def _films(real: Sparse, members: Ints, wanted: Ints, random: Generator) -> tuple[Ints, Ints]:
    """Each row takes each film with a chance in proportion to its raters in the group (Pareto sampling)."""
    owners, films, _ = entries_of(real, members)
    pool, at = np.unique(films, return_inverse=True)
    if not len(pool):
        return pool, pool
    weights = np.bincount(at, voices(np.bincount(owners, minlength=len(members)))[owners])
    wanted = np.clip(wanted, 1, int(np.minimum(weights * LONE_CHANCE, 1).sum()))
    chances, luck = _chances(weights, wanted), random.random((len(members), len(pool)))
    order = np.argsort(luck * (1 - chances) / ((1 - luck) * chances), axis=1)
    return np.repeat(members, wanted), pool[order[np.arange(len(pool)) < wanted[:, None]]]


def _chances(weights: Floats, totals: Ints) -> Floats:
    """A row for each total: multiples of the weights, none over 1, that add up to it."""
    ranked = np.sort(weights)[::-1]
    sums = np.arange(len(ranked)) + np.cumsum(ranked[::-1])[::-1] / ranked  # when each film in turn reaches 1
    multiples = np.interp(totals, np.append(0, sums), np.append(0, 1 / ranked))
    return np.minimum(multiples[:, None] * weights, 1)


def _with_stand_ins(films: Ints, counts: Ints, random: Generator) -> tuple[Ints, Ints]:
    """A column for each draw, and for each column the film that it is rated like.

    Draws of rare films are shuffled over the whole site, and cut into new films that are as rare.
    """
    columns, models, fame = films.astype(np.int64), np.arange(len(counts)), counts[films]
    for count in range(1, FEWEST_RATERS):
        draws = random.permutation(np.flatnonzero(fame == count))
        columns[draws] = len(models) + np.arange(len(draws)) // count
        models = np.append(models, random.permutation(films[draws[::count]]))
    return columns, models


def _starred(scores: Sparse, noise: Floats, real: Sparse, random: Generator) -> Sparse:
    """Stars as common as the real ones, with the noise scaled so that biases explain as much of them."""
    luck, stars = noise[row_numbers(scores)] * random.standard_normal(scores.nnz), np.sort(real.data)

    def at(scale: float) -> Sparse:
        return with_values(scores, by_rank(scores.data + scale * luck, stars))

    return at(float(np.interp(_unexplained(real), [_unexplained(at(scale)) for scale in NOISE_SCALES], NOISE_SCALES)))


def _unexplained(ratings: Sparse) -> float:
    biases = fit_biases(ratings)
    return float(np.std(ratings.data - biases.members[row_numbers(ratings)] - biases.films[ratings.indices]))


def _without_copies(drawn: Sparse, real: Sparse, random: Generator) -> Sparse:
    """A row that happens to equal a member's loses a rating."""
    keys = random.integers(2**63, size=drawn.shape[1], dtype=np.uint64)
    known = _fingerprints(real, keys)
    while (copies := np.isin(_fingerprints(drawn, keys), known) & (row_sizes(drawn) >= SHORTEST_COPY)).any():
        keep = np.ones(drawn.nnz, bool)
        keep[drawn.indptr[:-1][copies] + random.integers(row_sizes(drawn)[copies])] = False
        drawn = only(drawn, keep)
    return drawn


def _fingerprints(ratings: Sparse, keys: Ints) -> Ints:
    mixed = keys[ratings.indices] ^ ratings.data.view(np.uint64)
    sums = np.zeros(ratings.shape[0], np.uint64)
    np.add.at(sums, row_numbers(ratings), (mixed ^ mixed >> 32) * keys[ratings.indices])
    return sums
