"""Measures of predictions and of picks. NaN stands for a measure of nothing."""

import math
from collections.abc import Collection, Hashable, Sequence

import numpy as np

from recommender.arrays import Floats


def mean(values: Floats) -> float:
    """Of the values that are not NaN."""
    present = values[~np.isnan(values)]
    return float(present.mean()) if len(present) else math.nan


def mae(errors: Floats) -> float:
    """An error is NaN where the model had no answer."""
    return mean(np.abs(errors))


def rmse(errors: Floats) -> float:
    return math.sqrt(mean(errors**2))


def coverage(errors: Floats) -> float:
    return mean(~np.isnan(errors))


def f_measure(errors: Floats, width: float) -> float:
    """The harmonic mean of coverage and precision, 1 - RMSE / the scale's `width` (Jamali and Ester 2009)."""
    covered = coverage(errors)
    if not covered > 0:
        return covered
    precision = max(0, 1 - rmse(errors) / (width or 1))
    return 2 * precision * covered / (precision + covered)


def in_range(stars: Floats, low: Floats, high: Floats) -> float:
    """The share of ratings from `low` to `high`, ends included, among those that were given a range."""
    return mean(((low <= stars) & (stars <= high))[~np.isnan(low + high)])


def ndcg(picks: Sequence[Hashable], liked: Collection[Hashable], top: int) -> float:
    """A liked film at rank r gains 1 / log2(r + 1). The sum is divided by the most that `top` picks could gain."""
    gains = [1 / math.log2(rank + 1) for rank in range(1, top + 1)]
    return sum(gain for gain, film in zip(gains, picks, strict=False) if film in liked) / sum(gains[: len(liked)])


def recall(picks: Sequence[Hashable], liked: Collection[Hashable], top: int) -> float:
    return sum(film in liked for film in picks[:top]) / len(liked)
