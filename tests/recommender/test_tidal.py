from itertools import product

import numpy as np
import pytest
from hypothesis import given

from recommender.models.tidaltrust import TidalTrust
from recommender.tidal import infer_trust
from tests.recommender import oracles
from tests.recommender.communities import communities, community, dataset

EXAMPLE = [("S", "A", 9), ("S", "B", 8), ("S", "C", 9), ("A", "X", 8), ("B", "X", 10), ("C", "X", 6)]


def infer(trust, pairs):
    data = dataset(trust=trust)
    return infer_trust(data, *(data.members.numbers(ids) for ids in zip(*pairs, strict=True)))


def test_only_the_strongest_paths_are_heard():
    assert infer(EXAMPLE, [("S", "X")]) == pytest.approx([7])


def test_a_direct_link_is_the_answer():
    assert infer([*EXAMPLE, ("S", "X", 2)], [("S", "X")]) == [2]
    assert infer([*EXAMPLE, ("S", "X", -1)], [("S", "X")]) == [-1]


def test_no_path_means_no_answer():
    assert np.isnan(infer(EXAMPLE, [("X", "S"), ("S", "nobody"), ("nobody", "S"), ("S", "S")])).all()


def test_no_path_runs_along_distrust_or_through_the_distrusted():
    trust = [("S", "A", 9), ("A", "B", -1), ("A", "foe", 9), ("S", "foe", -1), ("foe", "X", 9)]
    assert np.isnan(infer(trust, [("S", "B"), ("S", "X")])).all()


def test_only_the_nearest_raters_are_asked():
    ratings = [("A", "f", 5), ("B", "f", 1), ("X", "f", 0.5)]
    assert TidalTrust().fit(dataset(ratings, EXAMPLE)).predict(["S"], ["f"]).ratings == pytest.approx([53 / 17])


@given(communities(members=9) | communities(members=16, linked=0.15) | communities(levels=[1]))
def test_trust_agrees_with_the_definition(rows):
    _, trust = rows
    pairs = list(product(range(3), range(16)))
    np.testing.assert_allclose(infer(trust, pairs), [oracles.tidal_trust(trust, *pair) for pair in pairs])


@given(communities(members=14, linked=0.16, rated=0.2))
def test_predictions_agree_with_the_definition(rows):
    pairs = list(product(range(4), range(5)))
    predicted = TidalTrust().fit(dataset(*rows)).predict(*zip(*pairs, strict=True)).ratings
    np.testing.assert_allclose(predicted, [oracles.tidal_prediction(*rows, *pair) for pair in pairs])


@pytest.mark.parametrize("levels", [[1], [-1, 2, 5, 9]])
def test_more_members_than_one_word_holds_agree_with_the_definition(levels):
    rows = community(2, members=70, films=3, rated=0.1, linked=0.03, levels=levels)
    pairs = [(member, member % 3) for member in range(70)]
    predicted = TidalTrust().fit(dataset(*rows)).predict(*zip(*pairs, strict=True)).ratings
    np.testing.assert_allclose(predicted, [oracles.tidal_prediction(*rows, *pair) for pair in pairs])
