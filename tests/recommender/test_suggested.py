from itertools import product
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from scipy.sparse import csr_array

from recommender.arrays import row_numbers, with_values
from recommender.data import Scale
from recommender.suggested import STARTING_WEIGHTS, Weights, fit_weights, gaps_between, infer_trust, suggest
from tests.recommender import oracles
from tests.recommender.communities import communities, community, dataset

ALLISON, BEN, CATHERINE = range(3)
EXAMPLE = csr_array([[5, 1, 4, 4, 3, 4, 2, 3, 2, 4], [1, 5, 4, 4, 3, 4, 2, 3, 2, 4], [5, 1, 2, 5, 4, 2, 4, 5, 3, 3]])
PAIRS = np.array([ALLISON, ALLISON]), np.array([BEN, CATHERINE])


def test_allison_should_trust_catherine_more_than_ben():
    gaps = gaps_between(EXAMPLE, Scale(1, 5), *PAIRS)
    np.testing.assert_allclose(np.array(gaps[:3]) * 4, [[0.8, 1.2], [4, 2], [4, 0]])
    assert suggest(EXAMPLE, csr_array((3, 3)), Scale(1, 5), *PAIRS) == pytest.approx([0.56, 0.69])


def test_suggestions_shift_to_the_members_usual_level():
    levels = csr_array(([0.3], ([ALLISON], [BEN])), shape=(3, 3))
    assert suggest(EXAMPLE, levels, Scale(1, 5), *PAIRS) == pytest.approx([0.3, 0.43])


def test_a_level_counts_even_with_no_film_in_common():
    data = dataset([("me", "f", 5), ("twin", "f", 5)], [("me", "a", 2), ("me", "b", 4)])
    suggested = infer_trust(data, data.members.numbers(["me"] * 4), data.members.numbers(["twin", "a", "me", "?"]))
    assert suggested == pytest.approx([0.3 + STARTING_WEIGHTS.usual_gap, np.nan, np.nan, np.nan], nan_ok=True)


def test_links_that_state_no_level_shift_nothing():
    data = dataset([("me", "f", 3), ("a", "f", 3), ("b", "f", 2)], [("me", "b", 1)], (1, 5))
    assert infer_trust(data, np.array([0, 0]), np.array([1, 2])) == pytest.approx([1, 0.75])


@given(communities(stars=range(1, 11)))
def test_gaps_agree_with_the_definition(rows):
    data, ratings = dataset(*rows, (1, 10)), oracles.by_member(rows[0])
    pairs, expected = list(product(range(6), repeat=2)), []
    for one, other in pairs:
        common = oracles.in_common(ratings[one], ratings[other])
        gaps = [abs(x - y) / 9 for x, y in common] or [np.nan]
        extreme = [abs(x - y) / 9 for x, y in common if x in (1, 2, 9, 10)] or gaps
        expected.append([fmean(gaps), max(gaps), fmean(extreme)])
    found = gaps_between(data.ratings, data.scale, *map(data.members.numbers, zip(*pairs, strict=True)))
    np.testing.assert_allclose(np.transpose(found[:3]), expected)


def simulated_levels(data, weights):
    """Trust that follows `weights`, from members who differ in how trusting they are."""
    truster = row_numbers(data.trust)
    gap = weights.gap(gaps_between(data.ratings, data.scale, truster, data.trust.indices))
    return with_values(data.trust, 0.8 + truster % 3 / 10 - np.nan_to_num(gap))


def test_weights_are_fitted_once_there_is_enough_stated_trust():
    few, many = (dataset(*community(0, members=members, films=15)) for members in (8, 80))
    truth = Weights(0.1, 0.5, 0.0)
    assert fit_weights(few.ratings, simulated_levels(few, truth), few.scale) == STARTING_WEIGHTS
    assert fit_weights(many.ratings, simulated_levels(many, truth), many.scale)[:3] == pytest.approx(
        truth[:3], abs=0.02
    )


def test_disagreement_never_earns_trust():
    data = dataset(*community(0, members=80, films=15))
    assert fit_weights(data.ratings, simulated_levels(data, Weights(-0.2, 0, 0)), data.scale)[:3] == (0, 0, 0)
