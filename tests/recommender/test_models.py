"""What every model promises."""

import numpy as np
import pytest

from recommender import MODELS, Dataset, InputError, Rows, create_model
from tests.recommender.communities import community, dataset


@pytest.fixture(params=MODELS)
def model(request):
    return create_model(request.param).fit(dataset(*community(3, members=20, films=12)))


def test_answers_lie_on_the_scale_and_follow_the_order_asked(model):
    members, films = np.divmod(np.arange(240), 12)
    forwards, backwards = model.predict(members, films), model.predict(members[::-1], films[::-1])
    np.testing.assert_allclose(forwards.ratings, backwards.ratings[::-1])
    assert 0.5 <= np.nanmin(forwards.ratings) < np.nanmax(forwards.ratings) <= 5
    assert not ((forwards.confidence < 0) | (forwards.confidence > 1)).any()


def test_unknown_ids_and_no_pairs_are_not_errors(model):
    assert len(model.predict(["nobody", 0], [0, "nothing"]).ratings) == 2
    assert len(model.predict([], []).ratings) == 0


def test_the_baseline_adds_damped_biases():
    data = dataset([("a", "f", 5), ("a", "g", 3), ("b", "f", 3), ("b", "g", 1)])
    exact = create_model("baseline", {"member_damping": "0", "film_damping": "0"}).fit(data)
    assert exact.predict(["a", "b", "new", "new"], ["f", "g", "f", "new"]).ratings == pytest.approx([5, 1, 4, 3])
    assert create_model("baseline").fit(data).predict(["a"], ["f"]).ratings == pytest.approx([3 + 2 / 6 + 2 / 7])


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("oracle", {}, "Choose from: .*trustwalker"),
        ("trustwalker", {"dept": "3"}, "Choose from: depth"),
        ("trustwalker", {"depth": "far"}, "depth must be a whole number"),
        ("trustwalker", {"depth": "-1"}, "depth must be from 0 to 100"),
        ("trustwalker", {"sampled": "perhaps"}, "true or false"),
        ("baseline", {"film_damping": "nan"}, "at least 0"),
    ],
)
def test_bad_choices_are_explained(name, parameters, message):
    with pytest.raises(InputError, match=message):
        create_model(name, parameters)


def test_the_last_of_repeated_rows_is_kept_and_self_links_are_dropped():
    data = dataset([("a", "f", 1), ("a", "f", 4)], [("a", "a", 9), ("a", "b", 9), ("a", "b", -1)])
    assert data.ratings.data.tolist() == [4]
    assert (data.trust.nnz, data.distrust.nnz) == (0, 1)


def test_ratings_must_fit_a_stated_scale():
    with pytest.raises(InputError, match="outside the scale"):
        Dataset.from_rows(Rows.of([("a", "f", 7)]), scale=(1, 5))
