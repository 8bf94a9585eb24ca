import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.serving.forecast import PARTS
from recommender.serving.genres import GENRE_LEVEL, GenreTrust
from recommender.serving.labels import no_labels
from recommender.serving.picks import choose_picks
from recommender.serving.standpoint import Method
from tests.recommender.communities import communities
from tests.recommender.test_serving import NONE, entries, forecaster, snapshot_of

HORROR, COMEDY, DRAMA = 1, 2, 4
FILMS = np.arange(6)
GENRES = np.array([HORROR, COMEDY, HORROR | COMEDY, DRAMA, HORROR | DRAMA, 0])


def labelled(films):
    labels = no_labels(films)
    labels["genres"] = GENRES[films]
    return labels


def by_genre(*rows):
    return {"genre_trust": GenreTrust(np.array(list(rows), GENRE_LEVEL)), "fetch_labels": labelled}


def test_a_film_gets_the_mean_of_its_genres_levels_and_distrust_prevails():
    trust = by_genre((1, HORROR, 9), (1, COMEDY, 4), (2, HORROR, 10), (2, DRAMA, -1))["genre_trust"]
    levels, kinds = trust.levels(GENRES)
    np.testing.assert_array_equal(levels[kinds].T, [[9, 4, 6.5, np.nan, 9, np.nan], [10, np.nan, 10, -1, -1, np.nan]])


@settings(max_examples=15)
@given(communities(), st.lists(st.sampled_from([-1, 1, 4, 10]), min_size=3, max_size=3))
def test_a_level_by_genre_does_for_its_films_what_an_overall_level_would_and_nothing_for_others(rows, levels):
    ratings, others = rows[0], [link for link in rows[1] if link[0] != 0]
    overall, is_horror = [(0, friend, 6) for friend in (1, 2, 3, 4)], GENRES & HORROR != 0
    instead = [*((0, friend, level) for friend, level in enumerate(levels, 1)), overall[-1]]
    for_horror = by_genre(*((friend, HORROR, level) for friend, level in enumerate(levels, 1)))
    snapshot = snapshot_of(ratings, others + overall, fetch_labels=labelled)
    for method in (Method.BLEND, Method.TRUSTWALKER):
        owner, plain, changed = (
            forecaster(ratings, others + own, snapshot=snapshot, method=method, **view)
            for own, view in ((overall, for_horror), (overall, {}), (instead, {}))
        )
        told, expected = owner.forecast(FILMS), np.where(is_horror, changed.forecast(FILMS), plain.forecast(FILMS))
        for field in ("stars", "confidence", *PARTS):
            assert told[field] == pytest.approx(expected[field], abs=1e-4, nan_ok=True)
        for ending in ("friends", "further", "alike"):
            assert told["walk"][ending]["people"].tolist() == expected["walk"][ending]["people"].tolist()
        assert [owner.stars(FILMS[at : at + 1])[0] for at in FILMS] == pytest.approx(told["stars"], abs=1e-5)


@pytest.fixture(scope="module")
def panned():
    """The crowd gives a horror film and a comedy five stars. The owner's three friends give each of them one."""
    ratings = [(member, film, 1 if member < 4 else 5) for member in range(1, 40) for film in (0, 1)]
    links = [(0, friend, 3) for friend in (1, 2, 3)]
    return ratings, links, 0, snapshot_of(ratings, links, fetch_labels=labelled)


def test_three_nines_in_a_genre_outvote_the_crowd_there_alone(panned):
    nines = by_genre(*((friend, HORROR, 9) for friend in (1, 2, 3)))
    horror, comedy = told = forecaster(*panned, method=Method.BLEND, **nines).forecast(FILMS[:2])
    assert horror["stars"] <= 2.5 < 4 < comedy["stars"]
    assert sum(told[part] for part in PARTS) == pytest.approx(told["stars"], abs=1e-5)


def test_each_step_up_moves_the_prediction_towards_the_friend(panned):
    owners = (forecaster(*panned, method=Method.BLEND, **by_genre((1, HORROR, level))) for level in (-1, *range(1, 11)))
    assert (np.diff([owner.stars(FILMS[:1])[0] for owner in owners]) < 0).all()


def test_a_friend_from_a_data_set_can_be_given_a_level_in_one_genre(panned):
    ratings, links, *_ = panned
    snapshot, friends = snapshot_of(ratings, links, fetch_labels=labelled, evidence=entries(links)), np.arange(1, 4)
    plain, raised, barred = (
        forecaster(
            ratings, links, 0, snapshot, method=Method.BLEND, evidence=friends, unlevelled=friends, **view
        ).stars(FILMS[:2])
        for view in ({}, by_genre((1, HORROR, 10)), by_genre((1, HORROR, -1)))
    )
    assert raised[0] < plain[0] - 1 < plain[0] < barred[0]
    assert raised[1] == plain[1] == barred[1]


@pytest.mark.parametrize("method", Method)
def test_under_every_method_a_friend_distrusted_in_a_genre_lifts_none_of_its_picks(method):
    ratings = [(member, film, 4.5) for member in (1, 2) for film in (0, 1)] + [(2, 3, 2)]
    snapshot = snapshot_of(ratings, links := [(0, 1, 8)], fetch_labels=labelled)
    firsts = [
        choose_picks(forecaster(ratings, links, 0, snapshot, method=method, **by_genre((1, genre, -1))), NONE, 1)[
            "film"
        ][0]
        for genre in (HORROR, COMEDY)
    ]
    assert firsts == [1, 0]
