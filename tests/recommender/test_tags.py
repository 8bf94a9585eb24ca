from itertools import pairwise

import numpy as np
import pytest

from recommender.blend.tags import KINDS, Repute, TagTotals, no_tags, tag_names, tag_numbers
from recommender.blend.tally import Tally
from recommender.serving.forecast import PARTS
from recommender.serving.picks import choose_picks
from recommender.serving.standpoint import Method
from tests.recommender.communities import community
from tests.recommender.test_serving import NONE, forecaster, snapshot_of


def by(director, genres=()):
    return tag_numbers(tag_names(None, [director], genres))


def directed(films):
    """Ann makes the even films, and Bob the odd."""
    return np.array([by("Bob" if film % 2 else "Ann") for film in films], np.uint32).reshape(-1, len(KINDS))


def blend(ratings, trust=(), owner=0, built=None, fetch_tags=directed):
    snapshot = snapshot_of(ratings if built is None else built, trust, fetch_tags=fetch_tags)
    return forecaster(ratings, trust, owner, snapshot, method=Method.BLEND, fetch_tags=fetch_tags)


def test_each_tag_has_its_slot():
    assert tag_names(1999, ["A", "A", "B", "C"], ["War", "Drama"]) == ["1990s", "A", "B", "Drama", "War", *[""] * 4]
    assert not any(tag_numbers(tag_names(None, [], [])))
    assert len({*by("Western", ["Western"])} - {0}) == 2


def test_a_directors_repute_is_a_damped_mean_of_their_films():
    # Three raters give a film half its weight, so Ann has (1 + 2) / 2 over 2 / 2 + 3.
    repute = Repute.fit(directed([0, 2]), Tally(np.repeat([0, 1], 3), 2), np.repeat([1.0, 2.0], 3))
    assert repute.of(directed([4, 5])) == pytest.approx([0.375, 0])


def test_taste_is_a_damped_mean_of_my_residuals():
    totals = TagTotals.of(
        np.array([0, 0, 0, 1]), directed([0, 2, 1, 0]), np.array([1, 2, -1, 9]), np.array([4, 5, 2, 1])
    )
    kin = totals.kin(np.array([0, 0, 1]), tags := directed([4, 5, 5]))
    assert (kin.films.sum(axis=1).tolist(), kin.stars.sum(axis=1).tolist()) == ([2, 1, 0], [9, 2, 0])
    assert kin.tastes(tags, np.full(3, 0.5)).sum(axis=1) == pytest.approx([2 / 6, -1.5 / 5, 0])


def test_two_members_get_opposite_predictions_for_films_that_nobody_rated():
    random = np.random.default_rng(0)
    ratings = [(n, int(f), 4.5 - 3 * ((n + f) % 2)) for n in range(40) for f in random.choice(300, 20, replace=False)]
    snapshot = snapshot_of(ratings, fetch_tags=directed)
    for owner, side in ((0, 1), (1, -1)):
        told = forecaster(ratings, [], owner, snapshot, method=Method.BLEND, fetch_tags=directed)
        anns, bobs = forecasts = told.forecast(np.array([1000, 1001]))
        assert side * (anns["stars"] - bobs["stars"]) > 1.5
        assert sum(forecasts[part] for part in PARTS) == pytest.approx(forecasts["stars"], abs=1e-5)
        assert told.stars(np.array([1001, 1000])) == pytest.approx([bobs["stars"], anns["stars"]], abs=1e-5)


def test_ratings_and_directors_that_came_after_the_build_count():
    mine = [(0, film, 5 - 4 * (film % 2)) for film in range(100, 106)]
    anns, bobs = blend(mine, built=[]).forecast(np.array([200, 201]))
    assert anns["stars"] > bobs["stars"] + 1
    assert anns["kin"].tolist() == (max(by("Ann")), 3, 5)


def test_my_own_rating_of_a_film_is_left_out_of_my_taste():
    built, mine = community(1, members=20, films=10)[0], [(99, 0, 4), (99, 1, 2)]
    unrated, rated = (blend(rows, owner=99, built=built) for rows in (mine, [*mine, (99, 4, 0.5)]))
    assert rated.stars(np.array([4])) == pytest.approx(unrated.stars(np.array([4])), abs=1e-5)


def test_a_pick_keeps_its_number_when_its_tags_change():
    ratings = [(0, 0, 5), (0, 1, 1), (1, 2, 4), (1, 3, 4)]
    owner = blend(ratings, [(0, 1, 6)])
    picks = choose_picks(owner, NONE, 10)
    later = type(owner)(owner.snapshot, owner.standpoint, no_tags)
    assert picks["stars"][0] > picks["stars"][1]
    assert later.stars(picks["film"]) == pytest.approx(picks["stars"], abs=1e-5)


def test_fakes_cannot_lift_a_director_through_many_films():
    ring = [(a, b, 6) for a, b in pairwise([*range(12), 0])]
    club = community(1, members=12, films=10, rated=0.7)[0]
    fakes = [(100 + film % 7, film, 5 - 4.5 * (film % 2)) for film in range(20, 220)]
    before, after = (np.diff(blend(rows, ring).stars(np.array([1000, 1001]))) for rows in (club, club + fakes))
    assert after == pytest.approx(before, abs=0.05)
