"""What every model promises."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import coo_array

from recommender import MODELS, InputError, create_model, load_model
from tests.recommender.communities import community, dataset

RATINGS, TRUST = community(3, members=20, films=12)
MEMBERS, FILMS = np.divmod(np.arange(240), 12)
SCALE = (0.5, 5)

pytestmark = [pytest.mark.filterwarnings("error::RuntimeWarning"), pytest.mark.parametrize("name", MODELS)]


@cache
def fitted(name):
    return create_model(name).fit(dataset(RATINGS, TRUST))


def answers(model):
    """Every part of the predictions that the model states."""
    return np.array([part for part in model.predict(MEMBERS, FILMS) if part is not None])


def sparse_matrix(rows):
    sources, targets, values = zip(*rows, strict=True)
    return coo_array((values, (sources, targets)))


def test_answers_lie_on_the_scale_and_follow_the_order_asked(name):
    forwards, backwards = fitted(name).predict(MEMBERS, FILMS), fitted(name).predict(MEMBERS[::-1], FILMS[::-1])
    np.testing.assert_allclose(forwards.ratings, backwards.ratings[::-1])
    assert 0.5 <= np.nanmin(forwards.ratings) < np.nanmax(forwards.ratings) <= 5
    assert not ((forwards.confidence < 0) | (forwards.confidence > 1)).any()
    assert np.isnan(forwards.confidence[np.isnan(forwards.ratings)]).all()


def test_an_answer_does_not_depend_on_what_else_is_asked(name):
    alone = [fitted(name).predict([MEMBERS[n]] * 2, [FILMS[n]] * 2).ratings[1] for n in range(0, 240, 37)]
    np.testing.assert_allclose(alone, answers(fitted(name))[0, ::37], atol=1e-5)


def test_all_unknown_ids_are_treated_alike(name):
    ratings = fitted(name).predict(["nobody", "else", 0, 0], [0, 0, "nothing", "else"]).ratings
    np.testing.assert_array_equal(ratings[::2], ratings[1::2])
    assert len(fitted(name).predict([], []).ratings) == 0


@pytest.mark.parametrize("form", [list, np.array, pd.DataFrame, sparse_matrix])
def test_any_kind_of_table_gives_the_same_model(name, form):
    model = create_model(name).fit(form(RATINGS), form(TRUST), SCALE)
    np.testing.assert_array_equal(answers(model), answers(fitted(name)))


def test_a_refit_forgets_the_data_before(name):
    model = create_model(name).fit(*community(4, members=9, films=15))
    model.predict(MEMBERS, FILMS)
    np.testing.assert_array_equal(answers(model.fit(RATINGS, TRUST, SCALE)), answers(fitted(name)))


def test_the_data_is_left_as_it_was(name):
    used, fresh = fitted(name).data, dataset(RATINGS, TRUST)
    fitted(name).recommend()
    for matrix, part in product(("ratings", "links", "trust", "unit_trust"), ("data", "indices")):
        np.testing.assert_array_equal(*(getattr(getattr(data, matrix), part) for data in (used, fresh)))


@pytest.mark.parametrize(("stretch", "shift"), [(20, 0), (2, -6), (1 / 64, 0)])
def test_any_scale_gives_the_same_answers(name, stretch, shift):
    ratings = [(member, film, stars * stretch + shift) for member, film, stars in RATINGS]
    moved = answers(create_model(name).fit(ratings, TRUST, [end * stretch + shift for end in SCALE]))
    expected = answers(fitted(name))
    np.testing.assert_allclose((moved[0] - shift) / stretch, expected[0], atol=0.01)
    np.testing.assert_allclose(moved[1], expected[1], atol=0.01)


@pytest.mark.parametrize(
    ("ratings", "trust"),
    [
        pytest.param([], [], id="nothing"),
        pytest.param([], TRUST, id="no ratings"),
        pytest.param(RATINGS, [], id="no trust"),
        pytest.param(RATINGS, [(a, b, -1) for a, b, _ in TRUST], id="only distrust"),
        pytest.param([(0, 0, 0)], [(1, 0, 1)], id="one rating, of 0"),
        pytest.param([(m, f, 3.3) for m, f, _ in RATINGS], TRUST, id="all ratings equal"),
        pytest.param([row for row in RATINGS if row[0] % 2], TRUST, id="members with no ratings"),
    ],
)
def test_thin_data_is_no_error(name, ratings, trust):
    model = create_model(name).fit(ratings, trust)
    predicted, (low, high) = answers(model)[0], model.data.scale
    assert not ((predicted < low) | (predicted > high)).any()
    assert list(model.recommend()) == model.data.members.ids


def test_a_film_may_have_a_number_and_no_ratings(name):
    data = dataset(RATINGS, TRUST)
    data.ratings.resize(20, 13)
    data = type(data)(data.members, type(data.films)([*data.films.ids, "unseen"]), data.ratings, data.links, data.scale)
    ratings = create_model(name).fit(data).predict([0, 0], ["unseen", "unknown"]).ratings
    np.testing.assert_allclose(ratings[0], ratings[1], atol=0.01)


def test_picks_are_distinct_films_that_the_member_has_not_rated(name):
    picks = fitted(name).recommend([*range(20), "nobody"], top=3)
    for member, films in picks.items():
        unrated = set(range(12)) - {film for rater, film, _ in RATINGS if rater == member}
        assert len(set(films) & unrated) == len(films) == min(3, len(unrated))
    assert len(picks) == 21


def test_a_film_that_everyone_loves_is_picked_before_one_that_everyone_hates(name):
    verdicts = {"hated": 1, "dull": 2, "fine": 4, "loved": 5}
    ratings = [(m, film, stars) for m in range(1, 9) for film, stars in verdicts.items()]
    model = create_model(name).fit([*ratings, (0, "dull", 2), (0, "fine", 4)], [(0, 1, 1), (1, 2, 1), (2, 0, 1)])
    assert model.recommend([0]) == {0: ["loved", "hated"]}


def test_misuse_is_explained(name, tmp_path):
    unfitted = create_model(name)
    for call in (lambda: unfitted.predict([0], [0]), unfitted.recommend, lambda: unfitted.save(tmp_path / "model")):
        with pytest.raises(InputError, match="not been fitted"):
            call()
    with pytest.raises(InputError, match="2 members for 1 films"):
        fitted(name).predict([0, 1], [0])
    with pytest.raises(InputError, match="finite"):
        unfitted.fit([(0, 0, np.nan)])


@pytest.fixture
def saved(name, tmp_path):
    fitted(name).save(tmp_path / "model")
    return tmp_path / "model"


def test_a_saved_model_holds_plain_arrays_and_answers_as_before(name, saved):
    with np.load(saved, allow_pickle=False) as arrays:
        assert not any(array.dtype.hasobject for array in arrays.values())
    loaded = load_model(saved)
    assert loaded == fitted(name)
    np.testing.assert_array_equal(answers(loaded), answers(fitted(name)))
    assert loaded.recommend() == fitted(name).recommend()


def test_a_damaged_file_is_refused(name, saved):
    whole = saved.read_bytes()
    flipped = whole.replace(stars := fitted(name).data.ratings.data.tobytes(), stars[::-1])
    for content in (b"", b"user,item", whole[: len(whole) // 2], flipped):
        saved.write_bytes(content)
        with pytest.raises(InputError, match="damaged"):
            load_model(saved)


def test_a_file_that_was_edited_or_is_from_a_newer_version_is_refused(name, saved, monkeypatch):
    with np.load(saved) as file:
        arrays = dict(file)
    np.savez(edited := saved.with_suffix(".npz"), **arrays | {"ratings.data": arrays["ratings.data"] * np.nan})
    with pytest.raises(InputError, match="damaged"):
        load_model(edited)
    monkeypatch.setattr("recommender.models.base.FORMAT", 99)
    fitted(name).save(saved)
    with pytest.raises(InputError, match="newer"):
        load_model(saved)
