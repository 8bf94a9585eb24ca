"""Promises 1 and 2: a level is seen, and used exactly, only by its author."""

from django.contrib import admin

from filmtrust.jobs.models import Job, Kind
from filmtrust.ratings.services import rate
from filmtrust.recommendations.services import request_build
from filmtrust.trust.levels import blur
from filmtrust.trust.services import set_level
from tests.club import new_member, predict, signed_in, work
from tests.privacy.sight import differences, everything_seen


def test_nothing_another_member_sees_changes_when_levels_move_within_their_bands(
    owner, friend, stranger, boss, network
):
    fan, sceptic, films = network
    moves = {fan: (8, 10), friend: (5, 7), sceptic: (4, -1), boss: (4, 1)}
    for member, (before, _) in moves.items():
        set_level(owner, member, before)
    others = [signed_in(member) for member in (fan, stranger)]
    staff = signed_in(boss)
    seen = [*map(everything_seen, others), everything_seen(staff, admin=True)]
    mine = predict(owner, films[1]).stars

    for member, (_, after) in moves.items():
        set_level(owner, member, after)
    set_level(owner, stranger, -1)  # distrust without a follow
    assert list(Job.objects.values_list("kind", "subject")) == [(Kind.REFRESH, owner.pk)]
    assert predict(owner, films[1]).stars != mine
    request_build()
    after = [*map(everything_seen, others), everything_seen(staff, admin=True)]
    assert list(map(differences, seen, after)) == [set()] * 3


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


def test_my_own_level_shows_only_where_it_is_set(owner, stranger, film, browser):
    set_level(owner, stranger, 8)
    before = everything_seen(browser)
    set_level(owner, stranger, 10)
    work()
    places = {"/people/", "/people/stranger/", "/api/v1/trust/stranger/"}
    places |= {"/friends/", "/people/stranger/together/", "/people/stranger/trust/genres/"}
    assert differences(before, everything_seen(browser)) == places


def test_the_admin_has_no_page_for_links_entries_or_results():
    assert not {model._meta.app_label for model in admin.site._registry} & {
        "trust",
        "ratings",
        "recommendations",
        "jobs",
    }
