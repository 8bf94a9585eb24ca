from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.models.trustwalker import TrustWalker
from tests.recommender import oracles
from tests.recommender.communities import communities, community, dataset


def predict(ratings, trust, pairs, scale=(0.5, 5), **parameters):
    model = TrustWalker(**parameters).fit(dataset(ratings, trust, scale))
    return np.column_stack(model.predict(*zip(*pairs, strict=True))[:2])


def test_friends_count_in_proportion_to_trust():
    [[stars, confidence]] = predict(
        [("a", "f", 5), ("b", "f", 1)], [("me", "a", 9), ("me", "b", 3)], [("me", "f")], (1, 5)
    )
    assert stars == pytest.approx(4)
    assert confidence == pytest.approx(1 - 3 / 4)


def test_a_walk_may_stop_at_a_similar_film():
    ratings = [("me", "twin", 2), ("friend", "f", 5), ("friend", "twin", 5), ("friend", "other", 2)]
    stop = oracles.sigmoid(1 / 2) ** 2  # step 1, and one member in common with a correlation of 1
    [[stars, _]] = predict(ratings, [("me", "friend", 1)], [("me", "f")])
    assert stars == pytest.approx(stop * 2 + (1 - stop) * 5)


@pytest.mark.parametrize(("distance", "covered"), [(6, True), (7, False)])
def test_a_walk_makes_six_moves_at_most(distance, covered):
    [[stars, _]] = predict([(distance, "f", 4)], [(n, n + 1, 1) for n in range(distance)], [(0, "f")])
    assert (stars == 4) == covered


@pytest.mark.parametrize(("value", "covered"), [(2e-4, True), (5e-5, False)])
def test_one_walk_in_ten_thousand_must_return(value, covered):
    [[stars, _]] = predict([("a", "f", 4)], [("me", "a", value), ("me", "dead end", 1)], [("me", "f")])
    assert np.isnan(stars) != covered


def test_distrust_shuts_someone_out_for_its_author_alone():
    ratings = [("bore", "f", 1), ("sage", "f", 5)]
    trust = [("fan", "me", 9), ("me", "friend", 9), ("me", "bore", -1), ("friend", "bore", 5), ("friend", "sage", 5)]
    assert predict(ratings, trust, [("me", "f"), ("fan", "f")])[:, 0] == pytest.approx([5, 3])


def test_equal_ratings_make_no_films_alike():
    ratings = [("a", film, 3.3) for film in "fgh"] + [("me", "g", 5)]
    assert np.isnan(predict(ratings, [], [("me", "f")])).all()


@given(communities(), st.booleans())
def test_agrees_with_the_definition(rows, everyone_at_once):
    """Asking for everyone pulls the outcome back; asking for one member pushes it forward."""
    ratings, trust = rows
    known = {member for member, _, _ in ratings} | {member for link in trust for member in link[:2]}
    pairs = list(product(range(6) if everyone_at_once else [0], range(5)))
    expected = [
        oracles.trustwalker(ratings, trust, *pair, 4.5) if pair[0] in known else (np.nan,) * 2 for pair in pairs
    ]
    np.testing.assert_allclose(predict(ratings, trust, pairs), expected, atol=1e-9)


@given(communities(stars=[-2, 0, 0, 1, 10]), st.integers(0, 3))
def test_any_scale_and_depth(rows, depth):
    ratings, trust = rows
    pairs = list(product(range(6), range(5)))
    expected = [oracles.trustwalker(ratings, trust, *pair, 12, moves=depth) for pair in pairs]
    np.testing.assert_allclose(predict(ratings, trust, pairs, (-2, 10), depth=depth), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("parameters", "definition"),
    [
        ({"stopping": "never"}, {"pace": lambda step: 0}),
        ({"stopping": "never", "depth": 1}, {"pace": lambda step: 0, "moves": 1}),
        ({"stopping": "flat"}, {"pace": lambda step: 1}),
        ({"pure": True}, {"damped": False}),
        ({"pure": True, "stopping": "flat"}, {"damped": False, "pace": lambda step: 1}),
    ],
)
@pytest.mark.parametrize("seed", range(4))
def test_the_variants_agree_with_their_definitions(seed, parameters, definition):
    rows, pairs = community(seed), list(product(range(6), range(5)))
    expected = [oracles.trustwalker(*rows, *pair, 4.5, **definition) for pair in pairs]
    np.testing.assert_allclose(predict(*rows, pairs, **parameters), expected, atol=1e-9)
    np.testing.assert_allclose(
        predict(*rows, pairs[:5], **parameters, sampled=True, walks=5000), expected[:5], atol=0.1
    )


def test_stopping_at_the_source_is_item_based_filtering():
    ratings, trust = community(2, members=12, films=8)
    pairs = sorted(set(product(range(12), range(8))) - {row[:2] for row in ratings})
    expected = [oracles.item_prediction(ratings, *pair, damped=True) for pair in pairs]
    np.testing.assert_allclose(predict(ratings, trust, pairs, stopping="source")[:, 0], expected)


@pytest.mark.parametrize("single", [False, True])
def test_the_table_holds_every_members_predictions(single, monkeypatch):
    data = dataset(*community(5, members=30, films=300, rated=0.1, linked=0.1))
    films = [*range(299, -1, -1), "nothing", 7]
    expected = TrustWalker().fit(data).predict(*zip(*product(data.members.ids, films), strict=True))
    if single:
        monkeypatch.setattr("recommender.models.trustwalker.SINGLE_PRECISION_FROM", 0)
    table = TrustWalker().fit(data).table(films)
    assert table.ratings.dtype == (np.float32 if single else np.float64)
    np.testing.assert_allclose(np.reshape(table[:2], (2, -1)), expected[:2], atol=1e-5 if single else 1e-9)


@pytest.mark.parametrize("scatter_cost", [0, 10**6])
def test_either_way_of_finding_stops_serves_a_few_members_of_a_sparse_network(scatter_cost, monkeypatch):
    monkeypatch.setattr("recommender.walk.alike.SCATTER_COST", scatter_cost)
    rows, pairs = community(6, members=40, films=9, linked=0.04, stars=[0, 1, 5]), list(product(range(4), range(9)))
    expected = [oracles.trustwalker(*rows, *pair, 5) for pair in pairs]
    np.testing.assert_allclose(predict(*rows, pairs, (0, 5)), expected, atol=1e-9)


def test_many_blocks_give_the_answers_of_single_pairs():
    ratings, trust = community(1, members=40, films=600, rated=0.1, linked=0.05)
    model = TrustWalker().fit(dataset(ratings, trust))
    pairs = list(product(range(40), range(600)))
    together = model.predict(*zip(*pairs, strict=True)).ratings[::499]
    np.testing.assert_allclose(together, [model.predict([m], [f]).ratings[0] for m, f in pairs[::499]])


@pytest.mark.parametrize("seed", range(4))
def test_the_sampler_converges_on_the_exact_answer(seed):
    ratings, trust = community(seed, members=12, films=6, rated=0.25, linked=0.2)
    pairs = list(product(range(4), range(6)))
    exact = predict(ratings, trust, pairs)
    assert np.isfinite(exact).any()
    np.testing.assert_allclose(predict(ratings, trust, pairs, sampled=True, walks=5000), exact, atol=0.06)
