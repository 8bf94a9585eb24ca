from collections import Counter
from dataclasses import dataclass
from hashlib import sha256
from types import SimpleNamespace

import numpy as np
import pytest

from recommender import InputError, Model, Predictions
from recommender.evaluation import GivenTest, HiddenMembers, HoldOut, KFold, LeaveOneOut, Ranking, evaluate
from tests.recommender.communities import community

RATINGS, TRUST = community(1, members=20, films=10, linked=0.1)
RATINGS.append(("loner", "rarity", 9))  # the only sign of this member, this film and this end of the scale
PAIRS = {(member, film) for member, film, _ in RATINGS}


class Watched:
    """Evaluates a model that notes what each fit was given, and what it was then asked."""

    def __init__(self, protocol, ratings=RATINGS, **options):
        self.fits = fits = []

        @dataclass(kw_only=True)
        class Spy(Model):
            name = "spy"

            def predict(self, members, films):
                fits.append(SimpleNamespace(data=self.data, asked=list(zip(members, films, strict=True)), ranked=[]))
                return super().predict(members, films)

            def recommend(self, members, top):
                fits[-1].ranked = list(members)
                return super().recommend(members, top)

            def _predict(self, members, films):
                return Predictions(*np.full((4, len(members)), [[3], [1], [2], [4]], float))

        self.report = evaluate(ratings, TRUST, models=[Spy()], protocol=protocol, **options)
        self.asked = [pair for fit in fits for pair in fit.asked]


def rows_in(data):
    entries = data.ratings.tocoo()
    return {(data.members.ids[m], data.films.ids[f], r) for m, f, r in zip(*entries.coords, entries.data, strict=True)}


@pytest.mark.parametrize(
    "protocol",
    [KFold(), HoldOut(), HiddenMembers(), LeaveOneOut(), LeaveOneOut(batch=7), GivenTest(RATINGS[-9:])],
    ids=lambda protocol: protocol.name,
)
def test_a_model_gets_the_training_part_and_no_trace_of_the_rest(protocol):
    fits = Watched(protocol, ratings=[(*RATINGS[-1][:2], 0.5), *RATINGS]).fits
    assert fits
    for fit in fits:
        train = {row for row in RATINGS if row[:2] not in fit.asked}
        assert rows_in(fit.data) == train
        assert set(fit.data.films.ids) == {film for _, film, _ in train}
        assert set(fit.data.members.ids) == {row[0] for row in train} | {one for link in TRUST for one in link[:2]}
        assert fit.data.scale == (min(row[2] for row in train), max(row[2] for row in train))
        assert fit.data.links.nnz == len(TRUST)


def test_a_stated_scale_reaches_the_models():
    assert {fit.data.scale for fit in Watched(KFold(), scale=(0, 10)).fits} == {(0, 10)}


@pytest.mark.parametrize("protocol", [KFold(), KFold(folds=3, seed="other"), LeaveOneOut(), LeaveOneOut(batch=7)])
def test_every_rating_is_tested_once(protocol):
    watched = Watched(protocol, ratings=RATINGS + RATINGS[:5])
    assert Counter(watched.asked) == Counter(PAIRS)
    scores = watched.report["spy"].all
    assert scores.mae == pytest.approx(np.mean([abs(stars - 3) for *_, stars in RATINGS]))
    assert scores.in_range == pytest.approx(np.mean([2 <= stars <= 4 for *_, stars in RATINGS]))


@pytest.mark.parametrize(("options", "salt"), [({}, "public"), ({"seed": "other"}, "other")])
def test_folds_follow_the_published_hash(options, salt):
    def fold(member, film):
        return int.from_bytes(sha256(f"{salt}:{member}:{film}".encode()).digest()[:8], "big") % 5

    fits = Watched(KFold(only=[3, 1], **options)).fits
    assert [set(fit.asked) for fit in fits] == [{pair for pair in PAIRS if fold(*pair) == n} for n in (1, 3)]


def test_hold_out_hides_its_share_whatever_the_order_of_rows():
    asked = Watched(HoldOut(share=0.3)).asked
    assert len(asked) == round(0.3 * len(RATINGS))
    assert set(Watched(HoldOut(share=0.3), ratings=RATINGS[::-1]).asked) == set(asked)
    assert set(Watched(HoldOut(share=0.3, seed="other")).asked) != set(asked)


@pytest.mark.parametrize(("share", "count"), [(0.1, 2), (0.2, 4), (0.3, 6)])
def test_hidden_members_lose_every_rating(share, count):
    watched = Watched(HiddenMembers(share=share))
    hidden = {member for member, _ in watched.asked}
    assert len(hidden) == count
    assert set(watched.asked) == {pair for pair in PAIRS if pair[0] in hidden}
    assert watched.report["spy"].cold_start == watched.report["spy"].all


def test_hidden_members_get_picks_even_with_no_links():
    assert evaluate(RATINGS, models=["baseline"], protocol=HiddenMembers(), ranking=Ranking(liked=1))[
        "baseline"
    ].all.ranked


def test_leave_one_out_fits_afresh_for_each_rating_of_its_sample():
    watched = Watched(LeaveOneOut(sample=12))
    assert [(len(fit.asked), fit.ranked) for fit in watched.fits] == [(1, [])] * 12
    assert watched.report.notes == [f"Leave-one-out: a random sample of 12 of the {len(RATINGS)} ratings tested."]


def test_leave_one_out_stops_at_its_budget_and_can_be_repeated():
    stopped = Watched(LeaveOneOut(budget=0))
    assert "budget of 0 s ran out" in stopped.report.notes[0]
    assert stopped.asked == Watched(LeaveOneOut(sample=1)).asked
    assert (LeaveOneOut().budget, LeaveOneOut(sample=5).budget) == (120, None)


def test_a_given_test_says_what_it_took_out_of_training():
    report = Watched(GivenTest([*RATINGS[:3], ("new", "new", 1)])).report
    assert "4 ratings tested. The training set also held 3 of them" in report.notes[0]


def test_without_trust_the_same_questions_are_asked():
    linked, unlinked = Watched(HoldOut(), without_trust=True, ranking=Ranking(liked=3)).fits
    assert (linked.data.links.nnz, unlinked.data.links.nnz) == (len(TRUST), 0)
    assert linked.ranked
    assert (linked.asked, linked.ranked) == (unlinked.asked, unlinked.ranked)


def test_ranking_can_be_sampled_or_switched_off():
    everyone, some, nobody = (Watched(HoldOut(), ranking=Ranking(liked=3, members=n)) for n in (None, 3, 0))
    assert set(some.fits[0].ranked) < set(everyone.fits[0].ranked)
    assert f"a random sample of 3 of the {len(everyone.fits[0].ranked)} lists" in some.report.notes[1]
    assert (nobody.fits[0].ranked, nobody.report["spy"].all.ranked) == ([], 0)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: KFold(folds=1), "from 2 to"),
        (lambda: KFold(only=[5]), "no fold 5"),
        (lambda: HiddenMembers(share=20), "such as 0.2"),
        (lambda: LeaveOneOut(sample=0), "sample must be at least 1"),
        (lambda: LeaveOneOut(budget=np.nan), "budget must be at least 0"),
        (lambda: Ranking(top=0), "from 1 to"),
        (lambda: Ranking(members=-1), "at least 0"),
        (lambda: Watched(KFold(), ratings=[]), "no ratings"),
        (lambda: Watched(KFold(), ratings=[(1, 1, np.nan)]), "finite"),
        (lambda: Watched(GivenTest(RATINGS)), "left to train on"),
        (lambda: Watched(KFold(folds=1000, only=[0]), ratings=RATINGS[:2]), "left to test on"),
        (lambda: Watched(GivenTest([(1, 1, 11)]), scale=(0, 10)), "outside the scale"),
    ],
)
def test_what_cannot_be_run_is_refused(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
