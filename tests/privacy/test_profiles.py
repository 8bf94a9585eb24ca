"""Promises 6 to 8: who sees a profile, and who gets in at all."""

import re

import pytest

from filmtrust.accounts.models import Member
from filmtrust.community.membership import set_suspended
from filmtrust.ratings.services import rate, write_review
from filmtrust.trust.services import block
from tests.club import PASSWORD, change_site, set_visibility, signed_in
from tests.privacy.sight import everything_seen


@pytest.mark.parametrize(
    ("visibility", "readers"),
    [
        ("friends", {"owner", "friend"}),
        ("members", {"owner", "friend", "stranger", "boss"}),
        ("public", {"owner", "friend", "stranger", "boss", "visitor"}),
    ],
)
def test_who_sees_a_profile_and_its_reviews(owner, friend, stranger, boss, visitor, film, visibility, readers):
    change_site(open_to_visitors=True)
    set_visibility(owner, visibility)
    write_review(owner, film, text="A marked review.")
    browsers = {member.username: signed_in(member) for member in (owner, friend, stranger, boss)} | {"visitor": visitor}
    for name, browser in browsers.items():
        assert browser.get("/people/owner/").status_code == (200 if name in readers else 404)
        assert ("A marked review." in browser.get(film.get_absolute_url()).text) == (name in readers)


def test_a_hidden_profile_is_found_only_by_its_whole_username_and_shows_no_more(owner, friend, stranger):
    set_visibility(owner, "friends")
    browser = signed_in(stranger)
    assert not any(
        "The Owner" in page or "/people/owner/" in page
        for path, page in everything_seen(browser).items()
        if "owner" not in path
    )
    assert "/people/owner/trust/" not in browser.get("/people/?q=own").text
    page = browser.get("/people/?q=owner").text
    assert "/people/owner/trust/" in page
    assert "The Owner" not in page


@pytest.mark.parametrize("how", ["blocked", "suspended"])
def test_a_blocker_or_a_suspended_member_vanishes(owner, friend, network, how):
    _, _, films = network
    write_review(owner, films[0], text="A marked review.")
    rate(owner, films[1], 5)
    browser = signed_in(friend)
    assert any("The Owner" in page for page in everything_seen(browser).values())
    block(owner, friend) if how == "blocked" else set_suspended(owner, True)
    seen = everything_seen(browser)
    assert not any(
        "The Owner" in page or "A marked review." in page or "wider network" in page for page in seen.values()
    )
    assert seen["/people/owner/"].startswith("404")
    assert browser.put_json("/api/v1/trust/owner/", {"level": 5}).status_code == 404


def test_the_site_is_closed_by_default(owner, network, visitor):
    set_visibility(owner, "public")
    let_in = {path: page[:3] for path, page in everything_seen(visitor).items() if page[:3] not in ("302", "401")}
    assert {let_in.pop(path) for path in list(let_in) if re.search("/rss/|/oidc/", path)} == {"404"}
    assert let_in == {
        "/healthz": "200",
        "/accounts/password/reset/": "200",
        "/setup/guess/": "404",
        "/join/guess/": "404",
    }
    visitor.post("/accounts/signup/", {"username": "gatecrasher", "password1": PASSWORD})
    assert not Member.objects.filter(username="gatecrasher").exists()


def test_an_admin_can_open_it(boss, visitor, film):
    signed_in(boss).post(
        "/admin/core/site/1/change/", {"open_to_visitors": "on", "open_to_join": "on", "prediction_model": "blend"}
    )
    assert "Harbour Lights" in visitor.get("/", follow=True).text
    assert visitor.post(f"/films/{film.pk}/rate/", {"stars": 5}).url.startswith("/accounts/login/")
    assert visitor.post("/accounts/signup/", {"username": "walk-in", "password1": PASSWORD}).url == "/welcome/"


def test_pages_point_at_no_other_host_and_the_browser_is_told_to_load_from_none(network, browser):
    assert not any(re.search(r"""(src|href)=["'](https?:)?//""", page) for page in everything_seen(browser).values())
    assert "default-src 'none'" in browser.get("/").headers["Content-Security-Policy"]
