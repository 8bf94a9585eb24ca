"""How sure a difference between two models is: a paired bootstrap over members."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.evaluation.entrants import Entrant
from recommender.evaluation.ratings import tickets
from recommender.evaluation.report import Difference
from recommender.evaluation.trials import Answers, Questions
from recommender.evaluation.views import VIEWS, in_view
from recommender.work import progress

RESAMPLES = 1000


def differences(
    asked: Questions, entrants: Sequence[Entrant], answers: Sequence[Answers], seed: str
) -> list[Difference]:
    """Each entrant against the first. One without trust is set against itself with trust."""
    by_label = {entrant.label: said for entrant, said in zip(entrants, answers, strict=True)}
    found = []
    for entrant in progress(entrants[1:], "Resampling"):
        label, against = entrant.label, (entrants[0] if entrant.uses_trust else replace(entrant, uses_trust=True)).label
        for view in VIEWS:
            for metric, members, gaps in _gaps(asked, by_label[label], by_label[against], view, seed):
                low, high = np.quantile(gaps[1:], [0.025, 0.975]).tolist() if len(gaps) > 1 else (math.nan, math.nan)
                counts = len(members), len(np.unique(members))
                found.append(Difference(label, against, view, metric, *counts, float(gaps[0]), low, high))
    return found


def resampled_means(members: Ints, values: Floats, seed: str) -> Floats:
    """The mean of each row of `values`: as it is, then in each resample. One member alone cannot be resampled.

    Members are drawn with all their entries, because one member's errors are not independent of each other.
    """
    distinct, member = np.unique(members, return_inverse=True)
    count, random = len(distinct), np.random.default_rng(tickets(seed, ["bootstrap"]))
    sums = np.array([np.bincount(member), *(np.bincount(member, row) for row in values)])
    totals = [sums.sum(axis=1)]
    for _ in range(RESAMPLES if count > 1 else 0):
        totals.append(np.einsum("ij,j->i", sums, np.bincount(random.integers(count, size=count), minlength=count)))
    entries, *summed = np.transpose(totals)
    return np.array(summed) / entries


def _gaps(asked: Questions, one: Answers, other: Answers, view: str, seed: str) -> Iterator[tuple[str, Ints, Floats]]:
    """Each metric, whose entries it rests on, and its difference: as measured, then in each resample."""
    rated, ranked = in_view(asked, view)
    both = rated & ~np.isnan(one.ratings + other.ratings)
    if both.any():
        members, errors = asked.members[both], np.array([one.ratings[both], other.ratings[both]]) - asked.stars[both]
        means = resampled_means(members, np.vstack([errors**2, np.abs(errors)]), seed)
        yield "rmse", members, np.sqrt(means[0]) - np.sqrt(means[1])
        yield "mae", members, means[2] - means[3]
    if ranked.any():
        members, gains = asked.ranked_members[ranked], np.array([one.ndcg - other.ndcg, one.recall - other.recall])
        ndcg, recall = resampled_means(members, gains[:, ranked], seed)
        yield "ndcg", members, ndcg
        yield "recall", members, recall
