from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender import create_model
from tests.recommender import oracles
from tests.recommender.communities import communities, community, dataset

PAIRS = list(product(range(6), range(5)))
SCALE = (-2, 10)
ANY_COMMUNITY = communities(stars=[-2, 0, 0, 1, 5, 10]) | communities()


def pearson(one, other):
    return oracles.correlation(oracles.in_common(one, other, centred=True))


def closeness(one, other):
    return 1 - max((abs(x - y) for x, y in oracles.in_common(one, other)), default=12) / 12


def predict(name, rows, pairs=PAIRS, **parameters):
    return create_model(name, parameters).fit(dataset(*rows, SCALE)).predict(*zip(*pairs, strict=True))


def by_definition(ratings, weight, centred, pairs=PAIRS):
    films = oracles.by_member(ratings)
    answers = [
        oracles.neighbour_prediction(ratings, u, film, lambda v, u=u: weight(films[u], films[v]), centred)
        for u, film in pairs
    ]
    return np.clip(answers, *SCALE)


@pytest.mark.parametrize(("name", "weight"), [("user-pearson", pearson), ("max-difference", closeness)])
@given(ANY_COMMUNITY, st.booleans())
def test_member_neighbours_agree_with_the_definition(name, weight, rows, centred):
    expected = by_definition(rows[0], weight, centred)
    np.testing.assert_allclose(predict(name, rows, centred=centred).ratings, expected, atol=1e-9)


@given(ANY_COMMUNITY)
def test_film_neighbours_agree_with_the_definition(rows):
    expected = [oracles.item_prediction(rows[0], *pair) for pair in PAIRS]
    np.testing.assert_allclose(predict("item-pearson", rows).ratings, expected, atol=1e-9)


def test_many_blocks_agree_with_the_definition():
    rows, pairs = community(0, members=150, films=8), [(member, member % 8) for member in range(150)]
    np.testing.assert_allclose(
        predict("user-pearson", rows, pairs).ratings, by_definition(rows[0], pearson, True, pairs)
    )


def test_one_great_disagreement_outweighs_many_agreements():
    ratings = [(member, film, 5) for member in ("me", "rash") for film in "abc"]
    ratings += [("me", "d", 10), ("rash", "d", 1), ("steady", "a", 2), ("rash", "f", 0), ("steady", "f", 8)]
    stars, confidence, *_ = predict("max-difference", (ratings, []), [("me", "f")], centred=False)
    assert stars == pytest.approx([6])  # weights of 1/4 and 3/4
    assert confidence == pytest.approx([1 - 12 / 36])
