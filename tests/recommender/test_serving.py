import numpy as np
import pytest
from hypothesis import given

from recommender import create_model
from recommender.data import Scale
from recommender.serving.circle import CIRCLE_SIZE
from recommender.serving.entries import ENTRY, Recent
from recommender.serving.forecast import PARTS, Forecaster
from recommender.serving.materials import Materials
from recommender.serving.picks import choose_picks
from recommender.serving.recipe import SIMILARITY_BUDGET, build_snapshot
from recommender.serving.snapshot import Snapshot
from recommender.serving.standpoint import Method, Standpoint
from recommender.serving.view import View
from recommender.serving.walker import ENDINGS
from recommender.storage import from_bytes, to_bytes
from tests.recommender import oracles
from tests.recommender.communities import communities, community, dataset

NONE = np.array([], int)


def entries(rows):
    return np.array(list(rows), ENTRY)


def snapshot_of(ratings, trust=(), **options):
    budget = options.pop("budget", SIMILARITY_BUDGET)
    links = entries(link for link in trust if link[2] > 0)
    built = build_snapshot(Materials.of(entries(ratings), links, Scale(0.5, 5), **options), budget)
    return from_bytes(Snapshot, to_bytes(built))


def forecaster(ratings, trust, owner=0, snapshot=None, changed=(), method=Method.TRUSTWALKER, size=CIRCLE_SIZE, **view):
    """A forecaster for whom `ratings` and `trust` are the present, and the `changed` differ from the snapshot."""
    snapshot = snapshot or snapshot_of(ratings, trust)
    changed = {owner, *changed}
    view = View(
        snapshot,
        owner,
        links=Recent(np.array(list(changed)), entries(link for link in trust if link[0] in changed and link[2] > 0)),
        distrusted=np.array([b for a, b, value in trust if a == owner and value < 0], int),
        fetch_ratings=lambda members: entries(row for row in ratings if row[0] in members),
        **{"evidence": NONE, "unlevelled": NONE, "hidden": NONE} | view,
    )
    return Forecaster(snapshot, from_bytes(Standpoint, to_bytes(Standpoint.of(view, method, size))), view.fetch_tags)


@given(communities())
def test_forecasts_are_trustwalker_with_the_owners_rating_hidden(rows):
    owner = forecaster(*rows)
    for forecast, baseline in zip(
        owner.forecast(np.arange(6)), owner.baseline(owner.numbers(np.arange(6))), strict=True
    ):
        stars, confidence = oracles.trustwalker(*rows, 0, forecast["film"], 4.5, hide_own=True)
        assert forecast["stars"] == pytest.approx(baseline if np.isnan(stars) else stars, abs=1e-4)
        assert forecast["confidence"] == pytest.approx(confidence, abs=1e-4, nan_ok=True)


@given(communities())
def test_the_parts_of_a_forecast_are_where_walks_end(rows):
    friends = {b for a, b, value in rows[1] if a == 0 and value > 0}
    for forecast in forecaster(*rows).forecast(np.arange(5)):
        shares = dict.fromkeys(ENDINGS, 0.0)
        endings = oracles.walk_endings(*rows, 0, forecast["film"], hide_own=True)
        for chance, member, film, _ in [] if np.isnan(forecast["confidence"]) else endings:
            if film == forecast["film"]:
                part = "friends" if member in friends else "further"
            else:
                part = "own" if member == 0 else "alike"
            shares[part] += chance / sum(ending[0] for ending in endings)
        assert {part: forecast["walk"][part]["share"] for part in ENDINGS} == pytest.approx(shares, abs=1e-4)


@given(communities(members=9))
def test_inferred_trust_is_tidaltrust(rows):
    owner = forecaster(*rows)
    expected = {sink: trust for sink in range(9) if (trust := oracles.tidal_trust(rows[1], 0, sink)) > 0}
    inferred = owner.standpoint.circle.inferred_trust(owner.snapshot)
    assert inferred == pytest.approx({sink: expected[sink] for sink in inferred})
    assert {b for a, b, value in rows[1] if a == 0 and value > 0} <= inferred.keys()


def test_changes_replace_the_snapshot_even_for_new_members_and_films():
    stale = snapshot_of([(1, 1, 1), (2, 1, 2)], [(1, 2, 6)])
    ratings, trust = [(2, 1, 2), (50, 1, 5), (50, 70, 4)], [(99, 1, 6), (1, 50, 6)]
    now = forecaster(ratings, trust, owner=99, snapshot=stale, changed=[1, 50])
    assert now.forecast(np.array([70, 1, 70]))["stars"].tolist() == [4, 5, 4]


@pytest.mark.parametrize("method", Method)
def test_an_empty_site_predicts_the_middle_of_the_scale_and_picks_nothing(method):
    empty = forecaster([], [], method=method)
    assert empty.forecast(np.array([3]))["stars"].tolist() == [2.75]
    assert len(choose_picks(empty, NONE, 10)) == 0


def test_a_small_circle_keeps_every_friend_and_the_likeliest_others():
    trust = [(0, 1, 9), (0, 2, 1), (1, 3, 5), (2, 4, 5)]
    small = forecaster([(3, 1, 5), (4, 1, 1), (2, 2, 2), (3, 2, 4)], trust, size=1)
    assert small.standpoint.circle.members.tolist() == [0, 1, 2, 3]
    assert small.forecast(np.array([2]))["stars"] == pytest.approx([3.8])


def test_past_its_budget_a_snapshot_keeps_each_films_greatest_similarities():
    ratings, _ = community(5, members=30, films=20)
    whole, cut = (snapshot_of(ratings, budget=budget).similarity.toarray() for budget in (400, 60))
    np.testing.assert_array_equal(np.sort(cut)[:, -3:], np.sort(whole)[:, -3:])
    assert np.count_nonzero(cut, axis=1).max() == 3


def test_a_forecast_names_the_owners_most_similar_films():
    ratings, _ = community(2, members=30, films=12)
    table = oracles.by_member(ratings)
    for forecast in forecaster(ratings, []).forecast(np.arange(12)):
        sims = {j: oracles.similarity(table, forecast["film"], j) for j in table[0] if j != forecast["film"]}
        expected = sorted(filter(sims.get, sims), key=sims.get, reverse=True)[:2]
        assert [film for film in forecast["resembles"] if film >= 0] == expected


@pytest.mark.parametrize("stray_by", [1, 9], ids=["a friend", "a stranger"])
@pytest.mark.parametrize("method", [Method.BLEND, Method.TRUSTWALKER])
def test_one_stray_top_rating_does_not_lead_the_picks(stray_by, method):
    ratings = [(stray_by, 1, 5), (2, 2, 4), (3, 2, 4), (2, 3, 2), (3, 3, 2.5)]
    picks = choose_picks(forecaster(ratings, [(0, 1, 10), (0, 2, 6), (0, 3, 6)], method=method), NONE, 10)
    assert picks["film"].tolist() == [2, 1, 3]


@pytest.mark.parametrize("method", Method)
def test_picks_leave_out_what_the_owner_rated_or_saw(method):
    ratings = [(1, film, 4) for film in (1, 2, 3)] + [(0, 1, 5)]
    assert choose_picks(forecaster(ratings, [(0, 1, 6)], method=method), np.array([2]), 10)["film"].tolist() == [3]


@pytest.mark.parametrize("method", Method)
def test_a_pick_has_the_number_that_the_film_has_alone(method):
    owner = forecaster(*community(4, members=40, films=300, rated=0.2, linked=0.1), method=method)
    picks = choose_picks(owner, NONE, 20, candidates=150)
    alone = [owner.forecast(np.array([film]))["stars"][0] for film in picks["film"]]
    assert len(picks) == 20
    np.testing.assert_allclose(picks["stars"], alone, atol=1e-5)
    np.testing.assert_allclose(picks["stars"], owner.stars(picks["film"]), atol=1e-5)


@pytest.mark.parametrize("levels", [[1], [-1, *range(1, 11)]], ids=["evidence", "stated"])
def test_the_site_and_the_library_give_the_same_blend(levels):
    ratings, trust = community(7, members=20, films=25, linked=0.15, levels=levels)
    assert len(ratings) < 300  # so nothing rests on how the folds fall
    unlevelled = trust if levels == [1] else []
    snapshot = snapshot_of(ratings, trust, evidence=entries(unlevelled))
    model = create_model("blend").fit(dataset(ratings, trust))
    for owner in range(8):
        films = sorted(set(range(25)) - {film for member, film, _ in ratings if member == owner})
        friends = np.array([b for a, b, _ in unlevelled if a == owner], int)
        site = forecaster(ratings, trust, owner, snapshot, method=Method.BLEND, evidence=friends, unlevelled=friends)
        forecasts, explained = site.forecast(np.array(films)), model.explain([owner] * len(films), films)
        for name in ("low", "high", *PARTS):
            np.testing.assert_allclose(forecasts[name], getattr(explained, name), atol=1e-3)


def test_the_blend_follows_new_ratings_without_a_build():
    ratings, _ = community(1, members=20, films=10)
    stale = snapshot_of(ratings)
    now = [(99, film, 0.5) for film in (0, 1, 2, 70, 71)] + [(50, 72, 5)]
    before, after = (
        forecaster(rows, [(99, 50, 10)], 99, stale, [50], Method.BLEND).forecast(np.array([5, 72]))
        for rows in ([], now)
    )
    assert after["how_i_rate"][0] < -0.8 < before["how_i_rate"][0] == 0
    assert after["friends"][1] > 1 > before["friends"][1] == 0


def test_my_own_rating_of_a_film_is_left_out_of_my_profile():
    ratings, _ = community(1, members=20, films=10)
    snapshot, mine = snapshot_of(ratings), [(99, 0, 4), (99, 1, 2)]
    unrated, rated = (forecaster(rows, [], 99, snapshot, method=Method.BLEND) for rows in (mine, [*mine, (99, 5, 0.5)]))
    assert rated.stars(np.array([5, 6]))[0] == pytest.approx(unrated.stars(np.array([5]))[0])
    assert rated.stars(np.array([5, 6]))[1] < unrated.stars(np.array([6]))[0] - 0.1


@pytest.mark.parametrize("method", Method)
def test_popularity_never_lifts_a_poor_prediction(method):
    blockbuster = [(member, 1, 2.5) for member in range(1, 60)]
    ratings = [*blockbuster, *((member, 9, 4) for member in range(60)), (1, 2, 3.5), (2, 2, 3.5), (1, 3, 3)]
    picks = choose_picks(forecaster(ratings, [(0, friend, 6) for friend in range(1, 30)], method=method), NONE, 10)
    assert picks["film"][-1] == 1


def test_picks_from_the_network_alone_leave_out_what_it_has_not_rated():
    rows = [(1, 1, 4), (2, 2, 5), (3, 2, 5)], [(0, 1, 6)]
    assert choose_picks(forecaster(*rows, method=Method.NETWORK_ALONE), NONE, 10)["film"].tolist() == [1]
    assert len(choose_picks(forecaster(*rows, method=Method.BLEND), NONE, 10)) == 2
