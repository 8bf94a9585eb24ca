from itertools import pairwise

import numpy as np
import pytest

from recommender.blend.guard import Guard
from recommender.data import Scale
from recommender.serving import entries as limits
from recommender.serving import recipe
from recommender.serving.entries import matrix_of, sample_of_raters
from recommender.serving.picks import choose_picks
from recommender.serving.standpoint import Method
from recommender.storage import flatten
from tests.recommender.communities import community
from tests.recommender.test_serving import NONE, entries, forecaster, snapshot_of

GOOD, BAD, TWIN = 1, 2, 3
PUBLIC = entries((n, film, stars) for n in range(20) for film, stars in ((GOOD, 5), (BAD, 1), (TWIN, 4.5)))
RING = [(a, b, 6) for a, b in pairwise([*range(12), 0])]


@pytest.mark.parametrize("method", [Method.BLEND, Method.TRUSTWALKER, Method.BASELINE])
def test_the_background_teaches_what_the_same_ratings_would_from_members(method):
    ratings, _ = community(3, members=15, films=20)
    assert len(ratings) < 300  # so nothing rests on how the folds fall
    ours, theirs = [row for row in ratings if row[0] < 2], entries(row for row in ratings if row[0] >= 2)
    backed = forecaster(ours, [], snapshot=snapshot_of(ours, background=theirs), method=method)
    films = np.arange(20)
    np.testing.assert_allclose(backed.stars(films), forecaster(ratings, [], method=method).stars(films), atol=1e-3)
    assert np.abs(backed.stars(films) - forecaster(ours, [], method=method).stars(films)).max() > 0.3


def test_a_background_rater_is_not_the_member_with_the_same_number():
    ratings, trust = [(1, BAD, 4)], [(0, 1, 10), (0, 2, 10)]
    owner = forecaster(ratings, trust, snapshot=snapshot_of(ratings, trust, background=PUBLIC), method=Method.BLEND)
    good, bad = owner.forecast(np.array([GOOD, BAD]))
    assert (good["raters"], good["friends"], good["walk"]["friends"]["people"]) == (0, 0, 0)
    assert (bad["raters"], bad["average"], bad["background"].tolist()) == (1, 4, (20, 1))


@pytest.mark.parametrize("method", Method)
def test_picks_come_from_the_background_unless_they_go_by_the_network_alone(method):
    mine = [(0, TWIN, 5)]
    owner = forecaster(mine, [], snapshot=snapshot_of(mine, background=PUBLIC), method=method)
    assert choose_picks(owner, NONE, 10)["film"].tolist() == ([] if method is Method.NETWORK_ALONE else [GOOD, BAD])


def test_similarities_are_kept_to_the_members_films_and_the_best_known(monkeypatch):
    public = entries(community(5, members=30, films=20)[0])
    whole = snapshot_of([(0, 7, 4)], background=public).similarity.toarray()
    monkeypatch.setattr(recipe, "LIKELY_FILMS", 1)
    cut = snapshot_of([(0, 7, 4)], background=public).similarity.toarray()
    kept = sorted({7, np.bincount(public["target"]).argmax()})
    assert np.flatnonzero(cut.any(axis=0)).tolist() == kept
    np.testing.assert_allclose(cut[:, kept], whole[:, kept])


def test_with_the_guard_on_the_background_counts_in_full_and_fakes_do_not():
    club = [(member, film + 10, stars) for member, film, stars in community(1, members=12, films=10, rated=0.7)[0]]
    fakes = [(n, BAD, 5) for n in range(100, 160)]
    before, after = (
        forecaster(rows, RING, snapshot=snapshot_of(rows, RING, background=PUBLIC), method=Method.BLEND).stars(
            np.array([GOOD, BAD])
        )
        for rows in (club, club + fakes)
    )
    assert before[0] - before[1] > 3
    assert after == pytest.approx(before, abs=0.1)


def test_the_background_gives_a_flood_no_cover():
    members = [(n, 0, 1) for n in range(3)] + [(n, 0, 5) for n in range(3, 43)] + [(n, 1, 3) for n in range(3)]
    public = [(n, 0, 5) for n in range(43, 143)]
    vouched = ~np.isin(np.arange(143), range(3, 43))
    alone, backed = (
        Guard(matrix_of(entries(rows), (143, 2)), vouched, Scale(0.5, 5), 43) for rows in (members, members + public)
    )
    assert backed.calm.tolist() == [*alone.calm, *[1] * 100]
    assert backed.most_pull == alone.most_pull


def test_a_snapshot_is_no_larger_for_large_film_ids():
    ratings, _ = community(1, members=10, films=10)
    far = [(member, 2_000_000_000 - film, stars) for member, film, stars in ratings]
    near_size, far_size = (sum(a.nbytes for a in flatten(snapshot_of(rows), "").values()) for rows in (ratings, far))
    assert far_size == near_size
    picks = choose_picks(forecaster(far, [], method=Method.BLEND), NONE, 10)["film"]
    assert set(picks) == {film for _, film, _ in far} - {film for member, film, _ in far if member == 0}


def test_a_sample_keeps_whole_raters_up_to_the_cap(monkeypatch):
    monkeypatch.setattr(limits, "MOST_PER_RATER", 5)
    rows = [(10**12 + n, film, 1 + n / 2) for n in range(8) for film in range(4)] + [(-1, f, 5) for f in range(6)]
    columns = [np.array(column) for column in zip(*rows, strict=True)]
    sample = sample_of_raters(*columns, most=14)
    assert np.bincount(sample["source"]).tolist() == [4, 4, 4]
    assert len(set(sample["value"])) == 3
    assert len(sample_of_raters(*columns, most=100)) == 32
