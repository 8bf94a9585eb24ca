"""Draws a network for made-up people: ties between the same groups, rewired to the real shape, and then levels."""

import numpy as np
from numpy.random import Generator

from recommender.anonymity.groups import by_rank, directions, group_numbers, voices
from recommender.anonymity.rewiring import rewire, shape_of
from recommender.anonymity.ties import KINDS, Ties, paired
from recommender.arrays import Floats, Ints, Sparse, ratio, row_numbers, with_values
from recommender.biases import fit_biases

LEVEL_POOL = 100
"""A level is drawn from about this many links, or from all."""


def draw_links(
    links: Sparse, ratings: Sparse, groups: list[Ints], wanted: Ints, drawn_ratings: Sparse, random: Generator
) -> Sparse:
    """`wanted` is how many ties of each kind each made-up person should have."""
    if not links.nnz:
        return links
    ties, aspects, drawn_aspects = Ties.of(links), _aspects(ratings), _aspects(drawn_ratings)
    drawn = _dealt(ties, groups, wanted, random)
    rewire(drawn, drawn_aspects, shape_of(ties, aspects, random), random)
    network = drawn.links()
    # Levels follow likeness of taste as they do across the site. None comes from a particular member or group.
    ranked = links.data[np.argsort(_distances(links, aspects, random))]
    pools = np.array_split(ranked, max(1, links.nnz // LEVEL_POOL))
    levels = np.concatenate([random.choice(pool, len(pool)) for pool in pools])
    return with_values(network, by_rank(_distances(network, drawn_aspects, random), levels))


def _aspects(ratings: Sparse) -> list[Floats]:
    """Of taste, with a row for each member: what they watch, and how generously they rate."""
    biases = fit_biases(ratings).members[:, None]
    return [directions(ratings), ratio(biases, biases.std())]


def _distances(links: Sparse, aspects: list[Floats], random: Generator) -> Floats:
    points = np.hstack(aspects)
    return np.linalg.norm(points[row_numbers(links)] - points[links.indices], axis=1) + 1e-6 * random.random(links.nnz)


def _dealt(ties: Ties, groups: list[Ints], wanted: Ints, random: Generator) -> Ties:
    """Each end goes to a row of its group that wants one of its kind, or else to any row that still does."""
    group_of, totals, voice = group_numbers(groups), ties.counts().sum(axis=1), np.empty(ties.size)
    for members in groups:
        voice[members] = voices(totals[members])
    holders = np.full(len(ties.members), -1)
    for kind in KINDS:
        ends = random.permutation(np.flatnonzero(ties.kinds == kind))
        places = random.permutation(np.repeat(np.arange(ties.size), wanted[:, kind]))
        heard = ends[random.random(len(ends)) < voice[ties.members[ends]]]
        place = paired(group_of[ties.members[heard]], group_of[places])
        holders[heard[place >= 0]] = places[place[place >= 0]]
        left, free = ends[holders[ends] < 0], random.permutation(np.delete(places, place[place >= 0]))
        holders[left[: len(free)]] = free[: len(left)]
    whole = np.repeat(holders.reshape(-1, 2).min(axis=1) >= 0, 2)
    return Ties(holders[whole], ties.kinds[whole], ties.size)
