"""Variety, filters, similar films and picks against the grain."""

import numpy as np
import pytest

from recommender.serving import grain
from recommender.serving.labels import LABEL, label_of, no_labels, same_series
from recommender.serving.picks import choose_picks
from recommender.serving.sieve import Sieve
from recommender.serving.similar import most_alike
from recommender.serving.standpoint import Method
from recommender.serving.variety import kinship
from tests.recommender.test_serving import NONE, forecaster, snapshot_of

ALL = slice(None)


def labels(*titles, director="", genres=1):
    return np.array([label_of(title, 2000, director, genres) for title in titles], LABEL)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Toy Story", "Toy Story 3", True),
        ("The Godfather Part II", "The Godfather Part III", True),
        ("Rocky II", "Rocky V", True),
        ("Alien", "Aliens", True),
        ("The Matrix", "The Matrix Reloaded", True),
        ("Harry Potter and the Goblet of Fire", "Harry Potter and the Half-Blood Prince", True),
        ("The Lord of the Rings: The Two Towers", "The Lord of the Rings: The Return of the King", True),
        ("Star Wars", "Star Trek", False),
        ("The Lord of the Rings", "Lord of War", False),
        ("In the Mood for Love", "In the Heat of the Night", False),
        ("The", "?", False),
    ],
)
def test_a_series_is_told_from_titles(one, other, expected):
    assert same_series(labels(one), labels(other))[0] == same_series(labels(other), labels(one))[0] == expected


def test_namesakes_with_no_genre_in_common_are_no_series():
    assert not same_series(labels("Love"), labels("Love Actually", genres=2))[0]


def test_kinship_is_by_series_director_or_audience():
    films = np.concatenate([labels("Saw", "Dune", director="X"), labels("Saw II", "Jaws", "Heat")])
    assert kinship(films, np.eye(4)[[0, 1, 2, 0, 3]])[0] == pytest.approx([1, 0.5, 1, 1, 0])


def test_a_series_is_spread_out_but_never_behind_a_poor_film():
    shelf = labels("Saw", "Saw II", "Saw III", "Jaws", "Heat", "Dud")
    ratings = [(member, film, stars) for member in (1, 2) for film, stars in enumerate([5, 5, 5, 5, 5, 1])]
    owner = forecaster(ratings, links := [(0, 1, 8)], snapshot=snapshot_of(ratings, links, fetch_labels=shelf.take))
    assert choose_picks(owner, NONE, 6, variety=0)["film"].tolist() == [0, 1, 2, 3, 4, 5]
    assert choose_picks(owner, NONE, 6)["film"].tolist() == [0, 3, 4, 1, 2, 5]
    assert choose_picks(owner, NONE, 4, skip=2)["film"].tolist() == [4, 1]


@pytest.mark.parametrize("method", [Method.BLEND, Method.NETWORK_ALONE])
def test_a_sieve_reaches_films_far_below_the_best(method):
    ratings = [(member, film, 5 if film < 60 else 4) for member in (1, 2) for film in range(70)]
    owner = forecaster(ratings, [(0, 1, 8)], method=method)
    for sieve in (Sieve(check=lambda films: films[films >= 60]), Sieve(among=np.arange(60, 80))):
        picks = choose_picks(owner, np.array([62]), 20, candidates=20, sieve=sieve)
        assert sorted(picks["film"]) == [60, 61, *range(63, 70)]


def test_films_that_fit_a_wish_contend_however_low_they_rank():
    ratings = [(member, film, 5 - film / 20) for member in (1, 2) for film in range(30)]
    shelf = np.array([label_of("", 1980 + film, "", 1 + film % 2) for film in range(30)], LABEL)
    owner = forecaster(ratings, [], snapshot=snapshot_of(ratings, fetch_labels=shelf.take), method=Method.BASELINE)
    picks = choose_picks(owner, NONE, 3, sieve=Sieve(genres=2, years=range(2000, 2010)), contenders=3)
    assert picks["film"].tolist() == [21, 23, 25]


def test_a_sieve_is_asked_about_no_more_films_than_it_takes():
    asked = []

    def every_hundredth(films):
        asked.append(len(films))
        return films[films % 100 == 0]

    films = np.arange(50_000)
    assert Sieve(check=every_hundredth).best(films, -films, 16).tolist() == list(range(0, 1600, 100))
    assert sum(asked) == 5120


def test_similar_films_are_those_with_the_same_audience_unless_it_is_tiny():
    ratings = [(member, 3 * (member % 2) + n, 1 + (member + n) % 5) for member in range(40) for n in range(3)]
    snapshot, nothing = snapshot_of([*ratings, (50, 6, 5), (50, 7, 5)]), no_labels(np.zeros(1))
    assert [sorted(most_alike(snapshot, film, nothing, 5)[0]) for film in (0, 4, 6, 99)] == [[1, 2], [3, 5], [], []]


def test_against_the_grain_takes_friends_whom_i_trust():
    by_friend, by_crowd = [5, 1, 5, 1], [2.5, 4.5, 4.5, 2.5]
    ratings = [(member, *row) for member in range(1, 20) for row in enumerate(by_crowd if member > 1 else by_friend)]
    snapshot = snapshot_of(ratings)
    for level, expected in ((10, [[0], [1]]), (1, [[], []])):
        owner = forecaster(ratings, [(0, 1, level)], snapshot=snapshot, method=Method.BLEND)
        assert [kind(owner, NONE, ALL)["film"].tolist() for kind in (grain.overlooked, grain.overrated)] == expected
