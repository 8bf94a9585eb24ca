"""What the blend promises beyond the contract of every model. All data here is simulated."""

from dataclasses import replace
from functools import cache
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import random_array

from recommender import create_model
from recommender.arrays import only, row_numbers, row_sizes
from recommender.blend import factors
from recommender.blend.folds import Cut, folds, with_newcomers
from recommender.blend.perceptron import Perceptron, _activations, _back
from tests.recommender.communities import communities, community, dataset

PARTS = ("everyone", "how_i_rate", "friends", "further", "films_i_rated")


def blend(ratings, trust=(), **parameters):
    return create_model("blend", parameters).fit(dataset(ratings, trust))


@cache
def camps(members=900, films=80):
    """Three camps, who watch and like their own films, and mostly trust each other. Some members rate very little."""
    random = np.random.default_rng(0)
    camp, kind, quality = np.arange(members) % 3, np.arange(films) % 3, random.normal(0, 0.5, films)
    ratings = []
    for member in range(members):
        fame = (1 + 2 * (kind == camp[member])) / (np.arange(films) + 10)
        seen = random.choice(films, random.choice([3, 4, 5, 25]), replace=False, p=fame / fame.sum())
        noise = random.normal(random.normal(2.7, 0.3), random.uniform(0.2, 0.8), len(seen))
        stars = np.clip(np.round(2 * (noise + quality[seen] + 0.9 * (kind[seen] == camp[member]))) / 2, 0.5, 5)
        ratings += zip([member] * len(seen), seen.tolist(), stars.tolist(), strict=True)
    trust = [
        (a, int(a + 3 * random.integers(1, 99) + (random.random() < 0.1)) % members, 1)
        for a in list(range(members)) * 3
    ]
    order = random.permutation(len(ratings))
    return [ratings[n] for n in order[2500:]], [ratings[n] for n in order[:2500]], trust


@cache
def fitted():
    train, _, trust = camps()
    return blend(train, trust)


def error(model, test):
    members, films, stars = zip(*test, strict=True)
    return np.sqrt(np.mean((model.predict(members, films).ratings - stars) ** 2))


def test_it_learns_from_taste_and_from_links_that_state_no_level():
    train, test, _ = camps()
    baseline = create_model("baseline").fit(dataset(train))
    assert error(fitted(), test) + 0.01 < error(blend(train), test) < error(baseline, test) - 0.02


def test_the_range_holds_four_ratings_in_five_for_cold_start_members_too():
    train, test, _ = camps()
    members, films, stars = map(np.array, zip(*test, strict=True))
    _, _, low, high = fitted().predict(members, films)
    is_cold = np.bincount([row[0] for row in train], minlength=900)[members] < 5
    for view in (is_cold, ~is_cold):
        assert np.mean((low <= stars)[view] & (stars <= high)[view]) == pytest.approx(0.8, abs=0.04)


def test_newcomers_are_learned_about_where_everyone_is_a_regular():
    ratings = dataset(*community(0, members=100, films=60, rated=0.6)).ratings
    [plain] = folds(ratings, Cut(parts=2, used=1), seed=0)
    fold = with_newcomers(plain, ratings, np.random.default_rng(0))
    shown = row_sizes(only(ratings, ~fold.hidden))[row_numbers(ratings)]
    assert not (fold.predicted & ~fold.hidden).any()
    assert 0.02 < np.mean(shown[fold.predicted] < 5) < 0.08


def test_the_parts_add_up_and_are_zero_where_nothing_is_known():
    members, films, _ = zip(*camps()[1], ("newcomer", 0, 0), strict=True)
    explained = fitted().explain(members, films)
    np.testing.assert_allclose(sum(getattr(explained, part) for part in PARTS), explained.ratings)
    np.testing.assert_allclose(explained.ratings, fitted().predict(members, films).ratings, atol=1e-5)
    assert [getattr(explained, part)[-1] for part in PARTS[1:]] == pytest.approx([0] * 4, abs=1e-6)
    assert all(np.abs(getattr(explained, part)).max() > 0.05 for part in PARTS)


def test_picks_beat_the_most_liked_films():
    train, test, _ = camps()
    liked = {(member, film) for member, film, stars in test if stars >= 4}
    rated = {row[:2] for row in train}
    ranked = np.argsort(-np.bincount([film for _, film, stars in train if stars >= 4])).tolist()
    picks = fitted().recommend(top=5)
    popular = {member: [film for film in ranked if (member, film) not in rated][:5] for member in picks}
    ours, theirs = (
        sum((member, film) in liked for member in lists for film in lists[member]) for lists in (picks, popular)
    )
    assert ours > 1.3 * theirs


@settings(max_examples=12)
@given(communities(members=8, films=4), st.integers(1, 7))
def test_raising_a_level_never_moves_a_prediction_away_from_that_friend(rows, friend):
    ratings, trust = [*rows[0], (friend, 0, 3.5)], [*rows[1], (1, 2, 3), (2, 1, 8)]
    theirs = {film: stars for member, film, stars in ratings if member == friend}
    gaps = [
        np.abs(
            blend(ratings, [*trust, (0, friend, level)]).predict([0] * len(theirs), theirs).ratings - [*theirs.values()]
        )
        for level in (-1, 1, 5, 6, 10)
    ]
    assert all((after <= before + 1e-9).all() for before, after in pairwise(gaps))


def test_that_holds_once_the_blend_has_learned_and_moves_picks_too():
    train, _, trust = camps()
    friend = next(member for member, _, stars in train if stars == 1 and member)
    theirs = {film: stars for member, film, stars in train if member == friend}
    graded = [(a, b, 1 + (a + b) % 10) for a, b, _ in trust]
    low, high = (blend(train, [*graded, ("me", friend, level)]) for level in (2, 10))
    gaps = [np.abs(model.predict(["me"] * len(theirs), theirs).ratings - [*theirs.values()]) for model in (low, high)]
    assert (gaps[1] <= gaps[0] / 2).all()
    least_liked = min(theirs, key=theirs.get)
    before, after = (model.recommend(["me"], top=80)["me"].index(least_liked) for model in (low, high))
    assert after > before


def test_three_trusted_friends_outvote_everyone_else():
    strangers = [(n, film, stars) for n in range(200) for film, stars in (("hit", 4 + n % 2), (n % 9, 3))]
    ratings = [*strangers, *((friend, "hit", 1) for friend in "abc"), *(("me", film, 5) for film in range(9))]
    trust = [*(("me", friend, 9) for friend in "abc"), ("me", "d", 10), *(("d", n, 10) for n in range(1, 99, 2))]
    told = blend(ratings, trust).predict(["me", "newcomer"], ["hit", "hit"]).ratings
    assert told[0] <= 2.5 < 4 < told[1]


def test_the_distrusted_are_left_out_of_the_network():
    ratings, trust = [("foe", "f", 1), ("x", "f", 5)], [("me", "pal", 1), ("pal", "foe", 1), ("foe", "me", 1)]
    heard, shut_out = (blend(ratings, trust + more).explain(["me"], ["f"]) for more in ([], [("me", "foe", -1)]))
    assert heard.further[0] < 0 == shut_out.further[0]


@pytest.mark.parametrize(("stars", "ring"), [(5, False), (5, True), (0.5, True)])
def test_fake_accounts_barely_move_it(stars, ring):
    train, _, trust = camps()
    members, films = zip(*product(range(50), range(74, 80)), strict=True)
    fakes = [f"fake{n}" for n in range(150)]
    train = train + [(fake, film, stars if film > 70 else 3) for fake in fakes for film in (*range(20), *range(74, 80))]
    trust = trust + [(fake, other, 1) for n, fake in enumerate(fakes) for other in (fakes[n - 1], n)] * ring
    moved = blend(train, trust).predict(members, films).ratings - fitted().predict(members, films).ratings
    assert np.abs(moved.reshape(50, 6).mean(axis=0)).max() < 0.25
    before, after = (create_model("baseline").fit(rows).predict(members, films) for rows in (camps()[0], train))
    assert abs(np.mean(after.ratings - before.ratings)) > 1


@pytest.mark.parametrize(
    "friends",
    [lambda n: [n + 1], lambda n: [n ^ 1, n ^ 2], lambda n: [(n + 1) % 40]],
    ids=["a chain", "groups of four", "one circle"],
)
@pytest.mark.parametrize("ring", [False, True])
def test_real_members_are_vouched_for_and_fakes_are_not_however_widely_they_rate(friends, ring):
    ratings, _ = community(3, members=40, films=200, rated=0.05)
    ratings += [(n, "flop", 1) for n in range(5)]
    ratings += [
        (f"fake{n}", film, 5 if film == "flop" else 3) for n in range(60) for film in ("flop", n, n + 60, n + 140)
    ]
    trust = [(n, other, 1) for n in range(40) for other in friends(n) if other < 40]
    trust += [(f"fake{n}", f"fake{(n + 1) % 60}", 1) for n in range(60)] * ring
    model = blend(ratings, trust)
    assert {
        member for member, vouched in zip(model.data.members.ids, model.learned.vouched, strict=False) if vouched
    } == set(range(40))


def test_a_friends_link_to_someone_i_distrust_takes_nothing_from_their_others():
    ratings, trust = (
        [("x", "f", 1), ("y", "f", 5), ("y", "g", 5)],
        [("me", "pal", 9), ("me", "foe", -1), ("pal", "x", 3)],
    )
    plain, linked = (blend(ratings, trust + more).explain(["me"], ["f"]) for more in ([], [("pal", "foe", 10)]))
    assert linked.further == pytest.approx(plain.further)
    assert plain.further[0] < -0.2


def test_it_is_sound_on_five_members_and_fifty_ratings():
    ratings = [
        (member, film, 1 + film / 4 + member / 4)
        for member, film in product(range(5), range(11))
        if film != 2 * member + 1
    ]
    assert len(ratings) == 50
    pairs = [(member, 2 * member + 1, 1 + (2 * member + 1) / 4 + member / 4) for member in range(5)]
    assert error(blend(ratings), pairs) < error(create_model("baseline").fit(dataset(ratings)), pairs) < 0.6


def test_one_rating_moves_a_film_only_a_little():
    ratings, _ = community(3, members=5, films=10, rated=1, stars=[2.5, 3, 3.5])
    told = blend([*ratings, (0, "new", 5)]).predict([1, 1], ["new", "unrated"])
    assert 0 < told.ratings[0] - told.ratings[1] < 0.75
    assert (told.low < told.ratings).all()


def test_backpropagation_agrees_with_differences():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(2, 7, 3))
    start = Perceptron.start(inputs[0], 2, random)
    perceptron = replace(start, weights=random.normal(0, 0.3, start.weights[:2].shape))

    def loss(weights):
        return (_activations(perceptron._layers(weights), inputs)[-1] ** 2).sum() / 2

    layers, slope = perceptron._layers(perceptron.weights), np.zeros_like(perceptron.weights)
    *activations, outputs = _activations(layers, inputs)
    _back(layers, activations, outputs, perceptron._layers(slope))
    step = 1e-7 * random.normal(size=slope.shape)
    assert loss(perceptron.weights + step) - loss(perceptron.weights - step) == pytest.approx(2 * (slope * step).sum())


def test_ridge_is_close_to_the_exact_solution():
    random = np.random.default_rng(0)
    targets = random_array((5, 200), density=0.3, rng=random, format="csr")
    vectors = factors.unit_rows(random.normal(size=(200, 8)))
    for row, solved in zip(targets.toarray(), factors.ridge(targets, np.ones(targets.nnz), vectors, 12), strict=True):
        used = vectors[row != 0]
        np.testing.assert_allclose(solved, np.linalg.solve(used.T @ used + 12 * np.eye(8), vectors.T @ row), atol=1e-3)
