"""Scores on parts of the test ratings: all, cold-start, far from average, and by confidence."""

import numpy as np

from recommender.arrays import Flags, Floats, groups
from recommender.data import Scale
from recommender.evaluation import metrics
from recommender.evaluation.report import ConfidenceBand, DistanceBand, Scores
from recommender.evaluation.steps import round_step
from recommender.evaluation.trials import Answers, Questions

VIEWS = ("all", "cold_start")
DISTANCES = 6
CONFIDENCE_BANDS = 5


def in_view(asked: Questions, view: str) -> tuple[Flags, Flags]:
    """Which test ratings, and which lists of picks, a view holds."""
    return asked.is_cold | (view == "all"), asked.ranked_is_cold | (view == "all")


def scores(asked: Questions, answers: Answers, view: str, scale: Scale) -> Scores:
    rated, ranked = in_view(asked, view)
    errors = (answers.ratings - asked.stars)[rated]
    return Scores(
        ratings=len(errors),
        coverage=metrics.coverage(errors),
        mae=metrics.mae(errors),
        rmse=metrics.rmse(errors),
        f=metrics.f_measure(errors, scale.high - scale.low),
        in_range=metrics.in_range(asked.stars[rated], answers.low[rated], answers.high[rated]),
        ranked=int(ranked.sum()),
        ndcg=metrics.mean(answers.ndcg[ranked]),
        recall=metrics.mean(answers.recall[ranked]),
    )


def far_from_average(asked: Questions, predicted: Floats, scale: Scale) -> list[DistanceBand]:
    """Golbeck's test, in steps of about an eighth of the scale. A film with no training rating is left out."""
    step = round_step((scale.high - scale.low or 1) / 8)
    away = np.abs(asked.stars - asked.film_mean).round(9)
    errors = predicted - asked.stars
    excess = np.abs(errors) - np.abs(asked.member_mean - asked.stars)
    return [
        DistanceBand(
            distance=distance,
            ratings=int(far.sum()),
            coverage=metrics.coverage(errors[far]),
            mae=metrics.mae(errors[far]),
            rmse=metrics.rmse(errors[far]),
            mae_minus_control=metrics.mean(excess[far]),
        )
        for distance in (round(n * step, 9) for n in range(DISTANCES))
        if (far := away >= distance).any()
    ]


def by_confidence(asked: Questions, answers: Answers) -> list[ConfidenceBand]:
    """Bands of about equal size, least confident first. Answers of the same confidence stay together."""
    stated = ~np.isnan(answers.ratings + answers.confidence)
    if not stated.any():
        return []
    errors, confidence = (answers.ratings - asked.stars)[stated], answers.confidence[stated].round(9)
    less_confident = np.searchsorted(np.sort(confidence), confidence)
    return [
        ConfidenceBand(
            low=float(confidence[band].min()),
            high=float(confidence[band].max()),
            mean=metrics.mean(confidence[band]),
            ratings=len(band),
            mae=metrics.mae(errors[band]),
            rmse=metrics.rmse(errors[band]),
        )
        for _, band in groups(less_confident * CONFIDENCE_BANDS // len(confidence))
    ]
