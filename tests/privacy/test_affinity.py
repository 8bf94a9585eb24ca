"""Comparisons, track records, suggestions and the drawing hold only what their reader may see."""

import pytest

from filmtrust.accounts.models import Member
from filmtrust.affinity.models import Dismissal
from filmtrust.affinity.services import dismiss
from filmtrust.community.membership import delete_member
from filmtrust.trust.services import block, follow, set_level
from tests.club import new_member, set_visibility, signed_in
from tests.privacy.sight import differences
from tests.site.affinity.conftest import OPPOSITE, TASTE, films, give, sight  # noqa: F401


@pytest.fixture
def club(owner, friend, stranger, films):  # noqa: F811
    give(owner, films, TASTE)
    give(friend, films, TASTE[:22])
    give(stranger, films, TASTE[:22])
    follow(friend, stranger)
    follow(stranger, owner)
    return films


def test_private_ratings_leave_no_trace(friend, stranger, club, browser):
    before = sight(browser, "friend", "stranger")
    for member in (friend, stranger, new_member("quiet")):
        give(member, club[22:], OPPOSITE, private=True)
    assert sight(browser, "friend", "stranger") == before


@pytest.mark.parametrize(
    "hide",
    [
        lambda me, them: set_visibility(them, "friends"),
        lambda me, them: block(them, me),
        lambda me, them: Member.objects.filter(pk=them.pk).update(is_active=False),
    ],
)
def test_a_hidden_member_leaves_no_trace(owner, friend, stranger, club, browser, hide):
    before = sight(browser, "friend")
    hidden = new_member("hidden")
    give(hidden, club, TASTE)
    for pair in ((owner, hidden), (friend, hidden), (hidden, friend), (hidden, stranger), (hidden, new_member("far"))):
        set_level(*pair, 2)
    assert differences(before, sight(browser, "friend")) >= {path for path in before if "/friends/" in path}
    hide(owner, hidden)
    assert sight(browser, "friend") == before
    for page in ("", "films/", "advice/"):
        assert browser.get(f"/people/hidden/together/{page}").status_code == 404
    assert browser.post("/people/hidden/suggestion/", {"answer": "dismiss"}).status_code == 404


def test_nobody_else_notices_my_levels_or_what_i_dismiss(owner, friend, stranger, club):
    others = [(signed_in(friend), "stranger"), (signed_in(stranger), "friend")]
    before = [sight(browser, "owner", other) for browser, other in others]
    dismiss(owner, friend, "more")
    dismiss(owner, stranger, "follow")
    set_level(owner, stranger, -1)
    for level in (-1, 10):
        set_level(owner, friend, level)
        assert [sight(browser, "owner", other) for browser, other in others] == before


def test_my_level_shows_on_its_control_and_its_band_only_on_request(owner, friend, club, browser):
    def seen_at(level):
        set_level(owner, friend, level)
        return sight(browser, "friend", "stranger")

    top, control = seen_at(10), "/people/friend/together/"
    assert differences(top, seen_at(8)) == {control}
    assert differences(top, seen_at(2)) == {control, "/friends/network/?trust=1", "/friends/record/"}
    assert '<details class="panel nudges">' in browser.get("/friends/record/").text


def test_dismissals_go_with_either_member(owner, friend, stranger):
    dismiss(owner, friend, "more")
    dismiss(stranger, owner, "follow")
    delete_member(owner)
    assert not Dismissal.objects.exists()
