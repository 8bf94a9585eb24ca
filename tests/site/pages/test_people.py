import re

from filmtrust.accounts.models import Member
from filmtrust.ratings.models import Rating
from filmtrust.ratings.services import rate
from filmtrust.trust.selectors import own_levels
from filmtrust.trust.services import follow
from tests.club import PASSWORD, new_member, signed_in


def listed(page):
    return re.findall(r'<h2><a href="/people/([^/]+)/', page.text)


def test_the_friends_page_lists_following_followers_and_mutual(owner, friend, stranger, browser):
    follow(owner, new_member("idol"))
    follow(stranger, owner)
    tabs = {tab: listed(browser.get(f"/friends/?show={tab}")) for tab in ("following", "followers", "mutual")}
    assert tabs == {"following": ["friend", "idol"], "followers": ["friend", "stranger"], "mutual": ["friend"]}
    assert "Trust is secret" in browser.get("/friends/").text


def test_people_are_found_by_name_without_accents(stranger, browser):
    signed_in(stranger).post("/settings/", {"display_name": "Zoë Müller", "visibility": "members"})
    assert [listed(browser.htmx(f"/people/?q={query}")) for query in ("zoe mul", "@STRAN", "%25", "%00")] == [
        ["stranger"],
        ["stranger"],
        [],
        ["stranger"],
    ]


def test_the_trust_control_replaces_itself(owner, stranger, browser):
    path = "/people/stranger/trust/"
    assert "It is 6 until you say" in browser.htmx(path, {"change": "follow"}).text
    assert 'aria-pressed="true">9<' in browser.htmx(path, {"level": "9"}).text
    assert "Left out of your network" in browser.htmx(path, {"level": "-1"}).text
    assert browser.htmx(path, {"level": "12"}).status_code == 400
    assert browser.post(path, {"level": "3"}).status_code == 302
    assert own_levels(owner) == {stranger.pk: 3}


def test_blocking_and_unblocking(friend, browser):
    browser.post("/people/friend/block/")
    assert browser.get("/people/friend/").status_code == 404
    assert "Unblock" in browser.get("/friends/?show=blocked").text
    browser.post("/people/friend/unblock/")
    assert browser.get("/people/friend/").status_code == 200


def test_a_member_can_delete_their_account_but_the_last_admin_cannot(owner, boss, film, browser):
    rate(owner, film, 4)
    assert "not your password" in browser.post("/settings/leave/", {"password": "wrong"}).text
    browser.post("/settings/leave/", {"password": PASSWORD})
    assert "only admin" in signed_in(boss).post("/settings/leave/", {"password": PASSWORD}).text
    assert (list(Member.objects.all()), Rating.objects.count()) == ([boss], 0)


def test_only_an_admin_removes_the_simulation(browser):
    assert browser.post("/simulation/remove/").status_code == 403


def test_a_bio_that_fits_its_box_is_saved_and_an_invisible_name_is_not(browser):
    browser.post("/settings/", {"display_name": "\u200b", "bio": "word\r\n" * 100, "visibility": "members"})
    member = Member.objects.get()
    assert (str(member), member.bio.count("word")) == ("owner", 100)
