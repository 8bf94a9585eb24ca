"""Suggested trust in someone not yet rated, from nuanced similarity (Golbeck 2009).

The features are the paper's. The formula that joins them is reconstructed. With trust on 0-1:

    gap(u,v)       = w · (overall, largest, extreme)
    suggested(u,v) = u's usual level - (gap(u,v) - u's usual gap)

A member's usual level and gap are the means over those in whom they have stated a level.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ints, Sparse, only, ratio, row_numbers
from recommender.data import Dataset, Scale
from recommender.overlap import Overlap, Overlaps

EXTREME = 0.12
"""How near an end of the scale an extreme rating lies, as a share of its range: 1, 2, 9 or 10 of 10."""
LEAST_TRUST = 0.1
ENOUGH_LINKS = 30
ENOUGH_FILMS = 3
"""A link teaches the weights only if its two members have rated this many films in common."""
ANCHOR = 0.05
"""The ridge that holds fitted weights near the starting ones. It counts for about five links."""


class Gaps(NamedTuple):
    """How two members disagree, as shares of the scale's range. They are NaN with no film in common."""

    overall: Floats
    """The mean difference."""
    largest: Floats
    extreme: Floats
    """The mean difference on films that the first rated at an extreme, or `overall` if there are none."""
    films: Floats
    """How many films both rated."""


class Weights(NamedTuple):
    overall: float = 0.7
    largest: float = 0.2
    extreme: float = 0.1
    usual_level: float = 0.75
    """With `usual_gap`, what stands in for a member who has stated no level."""
    usual_gap: float = 0.25

    def gap(self, gaps: Gaps) -> Floats:
        return self.overall * gaps.overall + self.largest * gaps.largest + self.extreme * gaps.extreme


STARTING_WEIGHTS = Weights()


def gaps_between(ratings: Sparse, scale: Scale, members: Ints, others: Ints) -> Gaps:
    """For pairs of rows of `ratings`."""
    return Gaps(*Overlaps(ratings).of_pairs(partial(_gaps, scale), members, others))


def suggest(
    ratings: Sparse, levels: Sparse, scale: Scale, members: Ints, others: Ints, weights: Weights = STARTING_WEIGHTS
) -> Floats:
    """How far each member might trust the other at the same position, from 0.1 to 1; NaN with no film in common.

    `levels` is members × members: stated trust on 0-1. For one member's suggestions, the two matrices need to hold
    only the rows of that member, those they trust, and the others.
    """
    levels = only(levels, np.isin(row_numbers(levels), members))
    truster, count = row_numbers(levels), ratings.shape[0]
    stated = weights.gap(gaps_between(ratings, scale, truster, levels.indices))
    comparable = ~np.isnan(stated)
    usual_level = _means(truster, levels.data, count, weights.usual_level)
    usual_gap = _means(truster[comparable], stated[comparable], count, weights.usual_gap)
    gap = weights.gap(gaps_between(ratings, scale, members, others))
    return np.clip(np.append(usual_level + usual_gap, np.nan)[members] - gap, LEAST_TRUST, 1)


def fit_weights(ratings: Sparse, levels: Sparse, scale: Scale) -> Weights:
    """The weights that best explain why members trust some of their friends more than others. None is negative.

    Until enough links can be compared with another of the same member's, they are the starting weights.
    """
    from scipy.optimize import nnls  # heavy, and a site that only suggests has no use for it

    truster, count = row_numbers(levels), ratings.shape[0]
    gaps = gaps_between(ratings, scale, truster, levels.indices)
    useful = gaps.films >= ENOUGH_FILMS
    truster, table = truster[useful], np.array([levels.data, *gaps[:3]])[:, useful]
    if len(truster) - len(np.unique(truster)) < ENOUGH_LINKS:
        return STARTING_WEIGHTS
    level, *features = (row - _means(truster, row, count, 0)[truster] for row in table)
    anchor = np.sqrt(ANCHOR) * np.eye(3)
    fitted, _ = nnls(np.vstack([np.transpose(features), anchor]), np.append(-level, anchor @ STARTING_WEIGHTS[:3]))
    overall, largest, extreme = fitted.tolist()
    return Weights(overall, largest, extreme, float(table[0].mean()), float((fitted @ table[1:]).mean()))


def infer_trust(data: Dataset, sources: Ints, sinks: Ints) -> Floats:
    """`suggest` for pairs of member numbers (-1 for an unknown member), with weights fitted to the data."""
    levels = data.stated_trust
    weights = fit_weights(data.ratings, levels, data.scale)
    return suggest(data.ratings, levels, data.scale, sources, np.where(sinks == sources, -1, sinks), weights)


def _gaps(scale: Scale, overlap: Overlap) -> Floats:
    width = scale.high - scale.low or 1
    differences, films = np.abs(overlap.mine - overlap.theirs), overlap.sum()
    is_extreme = np.minimum(overlap.mine - scale.low, scale.high - overlap.mine) <= EXTREME * width
    overall = ratio(overlap.sum(differences), films, np.nan)
    extremes = overlap.sum(is_extreme)
    extreme = np.where(extremes > 0, ratio(overlap.sum(differences * is_extreme), extremes), overall)
    return np.array([overall / width, overlap.largest_gap() / width, extreme / width, films])


def _means(members: Ints, values: Floats, count: int, otherwise: float) -> Floats:
    return ratio(np.bincount(members, values, count), np.bincount(members, minlength=count), otherwise)
