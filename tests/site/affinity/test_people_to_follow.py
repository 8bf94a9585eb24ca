import pytest

from filmtrust.accounts.models import Member
from filmtrust.affinity import people
from filmtrust.affinity.people import people_to_follow
from filmtrust.trust.services import block, follow, set_level
from tests.club import new_member, set_visibility
from tests.site.affinity.conftest import OPPOSITE, TASTE, give, words


def suggested(member):
    return [one.member.username for one in people_to_follow(member, 20)]


def test_each_suggestion_has_its_reason(owner, friend, films, browser):
    twin, known, admirer, busy, opposite, _ = map(new_member, ["twin", "known", "admirer", "busy", "opposite", "idle"])
    for member, stars in ((owner, TASTE), (twin, TASTE), (opposite, OPPOSITE)):
        give(member, films, stars)
    give(busy, films[30:], TASTE)
    follow(friend, known)
    follow(friend, opposite)
    follow(admirer, owner)
    assert suggested(owner) == ["twin", "known", "admirer", "busy"]
    page = words(browser.htmx("/friends/suggested/"))
    for reason in (
        "agree on 30 of 30",
        "both love Film 27 and Film 21",
        "Followed by friend",
        "Follows you",
        "10 films",
    ):
        assert reason in page
    assert "/friends/suggested/few/" in browser.get("/people/").text
    assert "twin" in browser.htmx("/friends/suggested/few/").text


def test_sharing_a_rare_opinion_counts_for_more(owner, films, monkeypatch):
    monkeypatch.setattr(people, "CANDIDATES", 1)
    monkeypatch.setattr(people, "LATEST_RATINGS", 0)
    give(owner, films, [5, 5])
    for n in range(3):
        give(new_member(f"common{n}"), films, [5])
    give(new_member("rare"), films[1:], [5])
    assert suggested(owner) == ["rare"]


@pytest.mark.parametrize(
    "rule_out",
    [
        follow,
        block,
        lambda me, them: block(them, me),
        lambda me, them: set_level(me, them, -1),
        lambda me, them: set_visibility(them, "friends"),
        lambda me, them: Member.objects.filter(pk=them.pk).update(is_active=False),
    ],
)
def test_who_is_never_suggested(owner, friend, stranger, films, rule_out):
    give(owner, films, TASTE)
    give(stranger, films, TASTE)
    follow(friend, stranger)
    assert suggested(owner) == ["stranger"]
    rule_out(owner, stranger)
    assert suggested(owner) == []


def test_someone_i_distrust_introduces_nobody(owner, friend, stranger):
    follow(friend, stranger)
    set_level(owner, friend, -1)
    assert suggested(owner) == []


def test_dismissing_undoing_and_following(owner, friend, stranger, browser, monkeypatch):
    follow(friend, stranger)
    path = "/people/stranger/suggestion/"
    for bring_back, data in ((path, {"answer": "undo"}), ("/friends/suggested/restore/", {})):
        assert "Undo" in browser.htmx(path, {"answer": "dismiss"}).text
        assert suggested(owner) == []
        assert "Bring back" in browser.htmx("/friends/suggested/").text
        browser.post(bring_back, data)
        assert suggested(owner) == ["stranger"]
    monkeypatch.setattr("filmtrust.affinity.services.MOST_DISMISSALS", 0)
    assert "at most" in browser.htmx(path, {"answer": "dismiss"}).text
    assert "Set your trust" in browser.htmx(path, {"answer": "follow"}).text
    assert owner.links_out.get(trusted=stranger).following
