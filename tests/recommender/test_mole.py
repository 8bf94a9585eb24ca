from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.models.neighbours import MoleTrust
from recommender.mole import infer_trust
from tests.recommender import oracles
from tests.recommender.communities import communities, community, dataset


def infer(trust, pairs):
    data = dataset(trust=trust)
    return infer_trust(data, *(data.members.numbers(ids) for ids in zip(*pairs, strict=True)))


def test_only_predecessors_trusted_enough_are_heard():
    trust = [("S", "A", 9), ("S", "B", 6), ("S", "C", 5), ("A", "X", 10), ("B", "X", 5), ("C", "X", 1), ("C", "Y", 9)]
    assert infer(trust, [("S", sink) for sink in "CXY"]) == pytest.approx([0.5, 0.8, np.nan], nan_ok=True)


def test_trust_stops_at_the_horizon():
    assert infer([(n, n + 1, 1) for n in range(4)], [(0, 3), (0, 4)]) == pytest.approx([1, np.nan], nan_ok=True)


def test_the_distrusted_get_no_trust_and_pass_none_on():
    trust = [("S", "A", 9), ("A", "foe", 9), ("S", "foe", -1), ("foe", "X", 9)]
    assert np.isnan(infer(trust, [("S", "foe"), ("S", "X"), ("S", "S"), ("S", "nobody")])).all()


@pytest.mark.parametrize("levels", [[-1, *range(1, 11)], [0.3, 0.6, 0.7, 1], [3]])
def test_trust_from_more_sources_than_one_word_holds_agrees_with_the_definition(levels):
    _, trust = community(1, members=70, linked=0.04, levels=levels)
    by_source = [oracles.mole_trust(trust, source) for source in range(70)]
    pairs = list(product(range(70), repeat=2))
    np.testing.assert_allclose(infer(trust, pairs), [by_source[source].get(sink, np.nan) for source, sink in pairs])


@given(communities(members=10), st.integers(1, 4), st.sampled_from([0, 0.6, 0.9]), st.booleans())
def test_predictions_agree_with_the_definition(rows, horizon, threshold, centred):
    ratings, trust = rows
    expected = []
    for member in range(4):
        weights = oracles.mole_trust(trust, member, horizon, threshold)
        weight = lambda other, weights=weights: weights.get(other, 0)  # noqa: E731
        expected += [oracles.neighbour_prediction(ratings, member, film, weight, centred) for film in range(5)]
    model = MoleTrust(horizon=horizon, threshold=threshold, centred=centred).fit(dataset(*rows))
    np.testing.assert_allclose(model.predict(*np.divmod(np.arange(20), 5)).ratings, np.clip(expected, 0.5, 5))
