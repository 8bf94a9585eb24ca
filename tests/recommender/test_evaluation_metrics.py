import math
import random
from statistics import fmean

import numpy as np
import pytest

from recommender import create_model
from recommender.data import Scale
from recommender.evaluation import GivenTest, Ranking, evaluate, metrics
from recommender.evaluation.differences import resampled_means
from recommender.evaluation.ranking import usual_liked
from tests.recommender.communities import community

NAN = math.nan


def test_errors_are_over_the_answered_ratings():
    errors = np.array([1, -1, NAN, 0, 2])
    assert (metrics.mae(errors), metrics.coverage(errors)) == (1, 0.8)
    assert metrics.rmse(errors) == pytest.approx(1.5**0.5)


@pytest.mark.parametrize(
    ("errors", "f"), [([1, -1], 6 / 7), ([1, NAN], 0.6), ([0], 1), ([NAN], 0), ([5], 0), ([], NAN)]
)
def test_f_weighs_precision_against_coverage(errors, f):
    assert metrics.f_measure(np.array(errors, float), width=4) == pytest.approx(f, nan_ok=True)


def test_a_range_includes_its_ends():
    stars, low, high = np.array([[3, 4, 5, 1], [3, 2, 2, NAN], [4, 4, 4.9, NAN]])
    assert metrics.in_range(stars, low, high) == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("picks", "liked", "ndcg", "recall"),
    [
        ("abc", "a", 1, 1),
        ("abc", "c", 0.5, 1),
        ("abc", "bz", 0.63093 / 1.63093, 0.5),
        ("abc", "abcde", 1, 0.6),
        ("a", "ab", 1 / 1.63093, 0.5),
        ("abcd", "d", 0, 0),
    ],
)
def test_top_three(picks, liked, ndcg, recall):
    assert metrics.ndcg(picks, set(liked), 3) == pytest.approx(ndcg, abs=1e-5)
    assert metrics.recall(picks, set(liked), 3) == recall


@pytest.mark.parametrize(
    ("low", "high", "step", "liked"), [(0.5, 4, 0.5, 3.5), (1, 5, 1, 4), (0.5, 5, 0.5, 4), (0, 10, 1, 8)]
)
def test_liked_follows_the_scale(low, high, step, liked):
    assert usual_liked(np.arange(low, high + step, step), Scale(low, high)) == liked


def test_the_bootstrap_draws_members_and_not_ratings():
    effects = np.random.default_rng(0).normal(size=100)
    members = np.repeat(np.arange(100), 25)
    measured, *resampled = resampled_means(members, effects[members][None], "seed")[0]
    assert measured == pytest.approx(effects.mean())
    assert np.std(resampled) == pytest.approx(effects.std() / 100**0.5, rel=0.1)  # by rating, a fifth of this


class Case:
    """An evaluation, and the same answers from models fitted by hand."""

    def __init__(self):
        ratings, self.trust = community(3, members=40, films=25, rated=0.3, linked=0.02)
        random.Random(0).shuffle(ratings)
        self.train, self.test = ratings[100:], [*ratings[:100], ("stranger", 1, 5), (1, "unseen", 5)]
        names = ["baseline", "trustwalker"]
        self.models = {name: create_model(name).fit(self.train, self.trust) for name in names}
        self.report = evaluate(
            self.train, self.trust, models=names, protocol=GivenTest(self.test), ranking=Ranking(top=5, liked=3.5)
        )

    def errors(self, name, rows):
        predicted = self.models[name].predict([row[0] for row in rows], [row[1] for row in rows]).ratings
        return {row: answer - row[2] for row, answer in zip(rows, predicted, strict=True) if not math.isnan(answer)}

    def stars(self, column, one):
        return [row[2] for row in self.train if row[column] == one]


@pytest.fixture(scope="module")
def case():
    return Case()


def root_mean_square(errors):
    return fmean(error**2 for error in errors) ** 0.5


@pytest.mark.parametrize(("view", "under"), [("all", math.inf), ("cold_start", 5)])
def test_scores_match_a_count_by_hand(case, view, under):
    rows = [row for row in case.test if len(case.stars(0, row[0])) < under]
    errors = case.errors("trustwalker", rows).values()
    scores = getattr(case.report["trustwalker"], view)
    assert 0 < len(errors) < len(rows) == scores.ratings
    assert scores.coverage == pytest.approx(len(errors) / len(rows))
    assert scores.mae == pytest.approx(fmean(map(abs, errors)))
    assert scores.rmse == pytest.approx(root_mean_square(errors))
    assert scores.f == pytest.approx(2 / (1 / (1 - scores.rmse / 4.5) + 1 / scores.coverage))

    liked = {}
    for member, film, stars in rows:
        if stars >= 3.5 and member != "stranger":
            liked.setdefault(member, set()).add(film)
    picks = case.models["trustwalker"].recommend(liked, 5)
    assert scores.ranked == len(liked)
    assert scores.ndcg == pytest.approx(fmean(metrics.ndcg(picks[one], liked[one], 5) for one in liked))
    assert scores.recall == pytest.approx(fmean(len(liked[one] & set(picks[one])) / len(liked[one]) for one in liked))


def test_far_from_average_uses_training_means(case):
    bands = case.report["trustwalker"].far_from_average
    assert [band.distance for band in bands] == [0, 0.5, 1, 1.5, 2, 2.5]
    for band, control in zip(bands, case.report.control, strict=True):
        rated = [row for row in case.test if case.stars(1, row[1])]
        far = [row for row in rated if abs(row[2] - fmean(case.stars(1, row[1]))) >= band.distance]
        own = {row: abs(fmean(case.stars(0, row[0])) - row[2]) for row in far if case.stars(0, row[0])}
        errors = case.errors("trustwalker", far)
        assert band.ratings == control.ratings == len(far)
        assert band.mae == pytest.approx(fmean(map(abs, errors.values())))
        assert control.mae == pytest.approx(fmean(own.values()))
        assert band.mae_minus_control == pytest.approx(
            fmean(abs(errors[row]) - own[row] for row in own.keys() & errors)
        )


def test_bands_of_confidence_divide_the_answers(case):
    errors = case.errors("trustwalker", case.test)
    confidence = case.models["trustwalker"].predict(*list(zip(*errors, strict=True))[:2]).confidence.round(9)
    bands = case.report["trustwalker"].by_confidence
    assert len(bands) > 2
    assert sum(band.ratings for band in bands) == len(errors)
    for band in bands:
        inside = [error for error, one in zip(errors.values(), confidence, strict=True) if band.low <= one <= band.high]
        assert (band.ratings, band.rmse) == (len(inside), pytest.approx(root_mean_square(inside)))
    assert case.report["baseline"].by_confidence == []


def test_differences_are_on_the_ratings_that_both_answer(case):
    walker = case.errors("trustwalker", case.test)
    baseline = case.errors("baseline", list(walker))
    gaps = {gap.metric: gap for gap in case.report.differences if gap.view == "all"}
    assert {(gap.label, gap.against) for gap in gaps.values()} == {("trustwalker", "baseline")}
    assert (gaps["rmse"].pairs, gaps["rmse"].members) == (len(walker), len({row[0] for row in walker}))
    assert {metric: gap.difference for metric, gap in gaps.items()} == pytest.approx(
        {
            "rmse": root_mean_square(walker.values()) - root_mean_square(baseline.values()),
            "mae": fmean(map(abs, walker.values())) - fmean(map(abs, baseline.values())),
            "ndcg": case.report["trustwalker"].all.ndcg - case.report["baseline"].all.ndcg,
            "recall": case.report["trustwalker"].all.recall - case.report["baseline"].all.recall,
        }
    )
    assert all(gap.low < gap.difference < gap.high for gap in gaps.values())


def test_one_member_gives_no_interval(case):
    test = [row for row in case.test if row[0] == case.test[0][0]]
    report = evaluate(case.train, case.trust, models=["baseline", "trustwalker"], protocol=GivenTest(test))
    assert report.differences
    assert all(math.isnan(gap.low) and math.isnan(gap.high) for gap in report.differences)
