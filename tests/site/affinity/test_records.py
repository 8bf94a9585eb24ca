from datetime import UTC, datetime

import numpy as np
import pytest

from filmtrust.affinity.foresight import Record, Verdict
from filmtrust.affinity.records import standings
from filmtrust.community.camps import FILM_BUFFS
from filmtrust.community.misjudgements import add_misjudgements
from filmtrust.core.models import Source
from filmtrust.recommendations.services import request_build
from filmtrust.trust.services import follow, set_level, unfollow
from tests.club import new_member, work
from tests.site.affinity.conftest import OPPOSITE, TASTE, give, words


def record(mine, theirs, crowd):
    return Record.of(*(np.array(stars, float) for stars in (mine, theirs, crowd)))


def test_a_worked_record_forgives_generosity():
    found = record([4, 2, 4, 2], [5, 4, 4, 5], [3, 3, 3, 3])
    assert found == Record(films=4, miss=1, crowd_miss=1, partings=4, followed=2, insight=0)


def test_insight_is_the_partial_correlation():
    mine, theirs, crowd = np.random.default_rng(0).normal(size=(3, 3)) @ np.random.default_rng(1).normal(size=(3, 50))
    precision = np.linalg.inv(np.corrcoef([mine, theirs, crowd]))
    expected = -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])
    assert record(mine, theirs, crowd).insight == pytest.approx(expected)


@pytest.mark.parametrize(
    ("theirs", "films", "level", "nudge"),
    [
        (TASTE, 20, 4, "more"),
        (TASTE, 20, -1, "more"),
        (TASTE, 19, 4, None),
        (TASTE, 30, 8, None),
        (OPPOSITE, 20, 8, "less"),
        (OPPOSITE, 20, None, "less"),
        (OPPOSITE, 30, 4, None),
        ([3] * 30, 30, 9, None),
    ],
)
def test_when_a_nudge_comes(theirs, films, level, nudge):
    assert record(TASTE[:films], theirs[:films], [3] * films).nudge(level) == nudge


def test_chance_agreement_seldom_brings_a_nudge():
    records = [record(*stars) for stars in np.random.default_rng(0).normal(3, 1, (1000, 3, 25))]
    assert sum(one.nudge(3) is not None for one in records) < 5


def test_ratings_made_after_mine_do_not_count(owner, friend, films):
    give(owner, films, TASTE, rated_at=datetime(2020, 1, 1, tzinfo=UTC))
    give(friend, films, TASTE[:6], rated_at=datetime(2019, 1, 1, tzinfo=UTC))
    give(friend, films[6:], TASTE[6:8])
    give(friend, films[8:], OPPOSITE[8:], rated_at=datetime(2021, 1, 1, tzinfo=UTC))
    [standing] = standings(owner)
    assert (standing.films, standing.record.miss, standing.record.verdict) == (8, 0, Verdict.EARLY)


def test_the_crowd_is_everyone_but_the_two_of_us(owner, friend, stranger, films):
    give(owner, films, [1, 5] * 3)
    give(friend, films, [1, 5] * 3)
    give(stranger, films, [4.5, 1.5] * 3)
    request_build()
    work()
    # Damped towards 3, the crowd says 3.5 where I gave 1, and 2.5 where I gave 5.
    assert standings(owner)[0].record.crowd_miss == pytest.approx(2.5)


def test_the_overview_ranks_friends_and_its_nudges_can_be_dismissed(owner, friend, stranger, films, browser):
    follow(owner, new_member("absent"))
    for member, stars in ((owner, TASTE), (friend, OPPOSITE), (stranger, TASTE)):
        give(member, films, stars)
    set_level(owner, friend, 9)
    set_level(owner, stranger, 2)
    found = [(one.member.username, one.nudge) for one in standings(owner)]
    assert found == [("stranger", "more"), ("friend", "less"), ("absent", None)]
    assert "part ways for 2 friends" in words(browser.get("/friends/record/"))
    assert "poorer guide" in words(browser.get("/people/friend/together/"))

    assert "Dismissed" in browser.htmx("/people/friend/nudge/", {"advice": "less"}).text
    assert "poorer guide" not in words(browser.get("/people/friend/together/"))
    assert "part ways for 1 friend" in words(browser.get("/friends/record/"))
    unfollow(owner, stranger)
    assert "better guide" not in words(browser.get("/people/stranger/together/"))


def test_with_no_films_in_common_the_overview_says_what_to_do(friend, films, browser):
    give(friend, films, TASTE)
    page = words(browser.get("/friends/record/"))
    assert "No records yet" in page
    assert "Rate some films" in page.split("No records yet")[1]


def test_the_demo_account_is_given_one_nudge_of_each_kind(films):
    source = Source.objects.create(kind=Source.Kind.SIMULATION)
    members = [new_member(f"member{n}") for n in range(FILM_BUFFS[0] + 1)]
    for member, stars in ((members[-1], TASTE), (members[0], OPPOSITE), (members[1], TASTE), (members[2], [2, 4] * 15)):
        give(member, films, stars, source=source)
    for member, seed in zip(members[3:-1], range(3), strict=False):
        give(member, films, np.random.default_rng(seed).integers(1, 6, 30).tolist(), source=source)
    add_misjudgements(source, [member.pk for member in members])
    assert [(one.member, one.nudge) for one in standings(members[-1])] == [(members[1], "more"), (members[0], "less")]
    source.delete()
    assert standings(members[-1]) == []
