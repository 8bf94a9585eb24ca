"""Promises 1 and 2: a level is seen, and used exactly, only by its author."""

import pytest
from django.contrib import admin

from filmtrust.jobs.models import Job, Kind
from filmtrust.ratings.services import rate
from filmtrust.recommendations.services import request_build
from filmtrust.trust.levels import blur
from filmtrust.trust.services import set_level
from tests.club import new_member, predict, signed_in, work
from tests.privacy.sight import differences, everything_seen


@pytest.mark.parametrize(("before", "after"), [(8, 10), (5, 7), (4, 1), (2, -1)])
def test_nothing_another_member_sees_changes_when_a_level_moves_within_its_band(
    owner, friend, boss, network, before, after
):
    fan, _, films = network
    set_level(owner, fan, before)
    others = [signed_in(member) for member in (fan, friend, boss)]
    seen, mine = [everything_seen(browser) for browser in others], predict(owner, films[1]).stars

    set_level(owner, fan, after)
    assert list(Job.objects.values_list("kind", "subject")) == [(Kind.REFRESH, owner.pk)]
    assert predict(owner, films[1]).stars != mine
    request_build()
    assert [differences(old, everything_seen(browser)) for old, browser in zip(seen, others, strict=True)] == [
        set()
    ] * 3


def test_other_members_walks_read_the_blurred_copy(owner, friend, stranger, film):
    critic = new_member("critic")
    rate(critic, film, 5)
    rate(stranger, film, 1)
    set_level(owner, stranger, 7)
    for level in (1, 7, 10):
        set_level(owner, critic, level)
        high, low = (
            blur("fixed for tests", owner.pk, critic.pk, level),
            blur("fixed for tests", owner.pk, stranger.pk, 7),
        )
        assert predict(friend, film).network_stars == round((5 * high + low) / (high + low), 2)
        assert predict(owner, film).network_stars == round((5 * level + 7) / (level + 7), 2)


def test_distrust_without_a_follow_is_invisible(owner, friend, stranger, boss, network):
    others = [signed_in(member) for member in (stranger, friend, boss)]
    seen = [everything_seen(browser) for browser in others]
    set_level(owner, stranger, -1)
    assert [differences(old, everything_seen(browser)) for old, browser in zip(seen, others, strict=True)] == [
        set()
    ] * 3


def test_my_own_level_shows_only_where_it_is_set(owner, stranger, film, browser):
    set_level(owner, stranger, 8)
    before = everything_seen(browser)
    set_level(owner, stranger, 10)
    work()
    places = {"/friends/?show=following", "/people/", "/people/stranger/", "/api/v1/trust/stranger/"}
    places |= {"/friends/", "/people/stranger/together/", "/people/stranger/trust/genres/"}
    assert differences(before, everything_seen(browser)) == places


def test_the_admin_has_no_page_for_links_entries_or_results():
    assert not {model._meta.app_label for model in admin.site._registry} & {
        "trust",
        "ratings",
        "recommendations",
        "jobs",
    }
