"""Likes, comments, the feed and notifications give away no level, and nothing hidden."""

import re
from datetime import date, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from filmtrust.community.membership import delete_member, set_suspended
from filmtrust.ratings.diary.services import Log, log_viewing
from filmtrust.ratings.lists.services import block, create_list
from filmtrust.ratings.services import rate, write_review
from filmtrust.social.models import Comment, Like, Notification, Report
from filmtrust.social.notifications import mark_read, notify
from filmtrust.social.reports import report
from filmtrust.social.services import add_comment, like
from filmtrust.trust.levels import DISTRUST
from filmtrust.trust.models import Link
from filmtrust.trust.services import follow, remove_link, set_level, unfollow
from tests.club import new_film, set_visibility, signed_in


@pytest.fixture
def review(owner, friend, film):
    review = write_review(owner, film, text="Worth the wait.")
    like(friend, review)
    add_comment(friend, review, "Agreed.")
    rate(friend, new_film("Another"), 3)
    return review


def seen(browser, review):
    paths = ["/feed/", "/notifications/", "/people/owner/reviews/", review.get_absolute_url()]
    return [re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", browser.get(path).text) for path in paths]


def hide_profile(member, viewer):
    unfollow(member, viewer)
    set_visibility(member, "friends")


@pytest.mark.parametrize(
    "vanish",
    [hide_profile, block, lambda member, _: set_suspended(member, True), lambda member, _: delete_member(member)],
    ids=["hidden", "blocking", "suspended", "deleted"],
)
def test_a_member_who_vanishes_leaves_no_trace(vanish, review, owner, stranger, film, browser):
    before = seen(browser, review)
    follow(owner, stranger)
    follow(stranger, owner)
    write_review(stranger, film, text="Mine.")
    like(stranger, review)
    comment = add_comment(stranger, review, "No.")
    notify([owner.pk], stranger, "waved", "/", about="wave")
    assert all(one != other for one, other in zip(before, seen(browser, review), strict=True))
    vanish(stranger, owner)
    assert seen(browser, review) == before
    for view in ("comment", "report_comment"):
        assert browser.get(reverse(view, args=[comment.pk])).status_code == 404


def test_private_entries_leave_no_trace_in_a_feed(review, friend, film, browser):
    before = seen(browser, review)
    for n in range(3):
        rate(friend, new_film(f"Film {n}"), 2, private=True)
    log_viewing(friend, film, Log(date(2020, 1, 1), stars=1, review="Secret.", private=True))
    create_list(friend, name="Secret", private=True)
    assert seen(browser, review) == before


def test_a_shared_entry_does_not_give_away_a_private_rating(friend, film, browser):
    log_viewing(friend, film, Log(stars=1.5, as_rating=True))
    assert "1.5 stars" in browser.get("/feed/").text
    rate(friend, film, 1.5, private=True)
    page = browser.get("/feed/").text
    assert "Harbour Lights" in page
    assert "1.5 stars" not in page


def test_a_private_review_takes_no_likes_comments_or_reports(review, owner, friend):
    write_review(owner, review.film, text=review.text, private=True)
    other = signed_in(friend)
    for view in ("like_review", "comment_on_review", "report_review"):
        assert other.post(reverse(view, args=[review.pk]), {"text": "Hm."}).status_code == 404
    assert other.get(Comment.objects.get().get_absolute_url()).status_code == 404


def test_a_new_follower_looks_the_same_whatever_their_level_was(review, owner, stranger, browser):
    follow(stranger, owner)
    plain = seen(browser, review)
    for level in (10, DISTRUST):
        remove_link(stranger, owner)
        set_level(stranger, owner, level)
        Link.objects.filter(truster=stranger).update(created_at=timezone.now() - timedelta(days=200))
        follow(stranger, owner)
        assert seen(browser, review) == plain
    mark_read(owner)
    read = seen(browser, review)
    set_level(stranger, owner, 2)
    assert seen(browser, review) == read


def test_my_own_levels_do_not_order_my_feed(review, owner, friend, stranger, film, browser):
    follow(owner, stranger)
    rate(stranger, film, 4)
    before = seen(browser, review)
    set_level(owner, friend, 10)
    set_level(owner, stranger, DISTRUST)
    assert seen(browser, review) == before


def test_the_reported_notice_nothing_and_deletion_takes_all(review, owner, friend, browser):
    before = seen(browser, review)
    report(friend, review, reason="spam")
    assert seen(browser, review) == before
    delete_member(friend)
    assert not any(model.objects.exists() for model in (Like, Comment, Notification, Report))
