from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.accounts.services import invite
from filmtrust.community.membership import admit
from filmtrust.lookups.models import FilmData
from filmtrust.ratings.lists.services import remove_editor
from filmtrust.ratings.services import write_review
from filmtrust.social.models import Notification
from filmtrust.social.notifications import mark_read, notify, retract
from filmtrust.social.services import add_comment, delete_comment, like, unlike
from filmtrust.trust.services import follow, unfollow
from tests.club import new_member
from tests.site.social.conftest import news, told


def age(days):
    Notification.objects.update(created_at=timezone.now() - timedelta(days=days))


def test_following_again_and_again_tells_once(owner, stranger):
    follow(stranger, owner)
    assert news(owner) == ["stranger followed you"]
    mark_read(owner)
    unfollow(stranger, owner)
    assert told(owner) == []
    mark_read(owner)
    follow(stranger, owner)
    assert (news(owner), told(owner)) == ([], ["stranger followed you"])


def test_likes_are_grouped_and_leave_when_undone(review, owner):
    fans = [new_member(f"fan{n}") for n in range(4)]
    for fan in fans:
        like(fan, review)
    assert news(owner) == ["fan3 fan2 +2 liked your review of Harbour Lights"]
    unlike(fans[3], review)
    assert news(owner) == ["fan2 fan1 +1 liked your review of Harbour Lights"]
    mark_read(owner)
    like(fans[3], review)
    assert news(owner) == []


def test_a_comment_tells_the_owner_and_earlier_commenters(review, owner, friend, stranger):
    add_comment(friend, review, "First.")
    mark_read(owner)
    second = add_comment(stranger, review, "Second.")
    assert news(owner) == ["stranger commented on your review of Harbour Lights"]
    assert news(friend) == ["stranger also commented on the review of Harbour Lights"]
    assert news(stranger) == []
    write_review(owner, review.film, text=review.text, private=True)
    assert news(friend) == []
    delete_comment(owner, second)
    assert news(owner) == []


def test_an_editor_is_told_while_they_are_one(film_list, review, owner, friend, browser):
    browser.post(reverse("set_list_editor", args=[film_list.pk]), {"friend": "friend"})
    assert news(friend) == ["owner made you an editor of Harbours"]
    remove_editor(owner, film_list, friend)
    assert news(friend) == []


def test_an_inviter_is_told_who_joined(owner):
    admit(Member(username="newcomer"), invite(owner))
    assert news(owner) == ["newcomer joined on your invitation"]


def test_other_apps_can_tell_and_take_back(review, owner, friend, stranger):
    for _ in range(2):
        notify([owner.pk, friend.pk, stranger.pk], owner, "waved", "/", about="wave:1")
    assert [news(member) for member in (owner, friend, stranger)] == [[], ["owner waved"], ["owner waved"]]
    retract("wave:1", [friend.pk])
    assert (news(friend), news(stranger)) == ([], ["owner waved"])
    retract("wave:1")
    assert news(stranger) == []


def test_old_ones_are_pruned_but_a_follower_stays_known(review, owner, friend):
    like(friend, review)
    age(91)
    mark_read(owner)
    assert told(owner) == []
    assert [row.kind for row in owner.notifications.all()] == ["follow"]
    unfollow(friend, owner)
    mark_read(owner)
    assert not owner.notifications.exists()


def test_the_bell_counts_lines_until_they_are_read(review, owner, friend, stranger, browser):
    like(friend, review)
    like(stranger, review)
    follow(stranger, owner)
    add_comment(friend, review, "He ||lives||, *then*.")
    assert "Notifications, 3 unread" in browser.get("/films/").text
    assert "He [spoiler], then." in browser.get("/notifications/").text
    assert "unread" not in browser.htmx("/notifications/read/", {}).text
    assert 'aria-label="Notifications"' in browser.get("/films/").text


def test_the_footer_credits_tmdb_while_it_is_on(browser, visitor):
    pages = [(browser, "/settings/"), (visitor, "/accounts/login/")]
    assert not any("TMDB" in client.get(path).text for client, path in pages)
    FilmData.objects.create(tmdb_on=True)
    assert all("not endorsed" in client.get(path).text for client, path in pages)
