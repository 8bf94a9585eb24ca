from dataclasses import replace

import pytest
from django.urls import reverse

from filmtrust.core.errors import RefusedError
from filmtrust.ratings.services import write_review
from filmtrust.social import limits, selectors
from filmtrust.social.models import Comment, Like
from filmtrust.social.services import add_comment, delete_comment, like
from tests.club import signed_in


@pytest.mark.parametrize("kind", ["review", "list"])
def test_a_like_counts_once_and_can_be_taken_back(kind, review, film_list, friend, browser):
    post, fan = review if kind == "review" else film_list, signed_in(friend)
    path = reverse(f"like_{kind}", args=[post.pk])
    assert fan.post(path, {"turn": "on"}).status_code == 302
    button = fan.htmx(path, {"turn": "on"}).text
    assert 'aria-pressed="true"' in button
    assert "<b>1</b>" in button
    assert "1 like<" in browser.get(post.get_absolute_url()).text
    assert 'aria-pressed="false"' in fan.htmx(path, {"turn": "off"}).text
    assert browser.htmx(path, {"turn": "on"}).text == "You cannot like what you wrote yourself."
    assert not Like.objects.exists()


def test_a_comment_is_safe_markdown_with_spoilers(review, friend):
    text = "**Yes** <script>x</script> ||he lives|| [a](javascript:x)"
    page = signed_in(friend).post(reverse("comment_on_review", args=[review.pk]), {"text": text}, follow=True).text
    assert "<strong>Yes</strong> &lt;script&gt;" in page
    assert 'aria-label="Show the spoiler"><span>he lives' in page
    assert 'href="javascript' not in page


def test_comments_on_a_review_with_spoilers_are_folded_too(review, owner, friend, browser):
    add_comment(friend, review, "He lives!")
    assert "may have spoilers" not in browser.get(review.get_absolute_url()).text
    write_review(owner, review.film, text=review.text, has_spoilers=True)
    assert "may have spoilers" in browser.get(review.get_absolute_url()).text
    assert "He lives!" not in browser.get("/notifications/").text


def test_the_author_or_the_owner_deletes_a_comment(review, owner, friend, stranger):
    first, second = (add_comment(friend, review, "Hm.") for _ in range(2))
    with pytest.raises(RefusedError, match="Only its author"):
        delete_comment(stranger, first)
    for member, comment in ((friend, first), (owner, second)):
        signed_in(member).post(reverse("delete_comment", args=[comment.pk]))
    assert not Comment.objects.exists()


def test_a_refused_comment_keeps_its_words(review, friend, monkeypatch):
    monkeypatch.setattr(limits, "COMMENTS", replace(limits.COMMENTS, most=1))
    writer, path = signed_in(friend), reverse("comment_on_review", args=[review.pk])
    assert "needs some words" in writer.post(path, {"text": " \u200b"}).text
    assert "at most 5000" in writer.post(path, {"text": "x" * 5001}).text
    assert writer.post(path, {"text": "One"}).status_code == 302
    page = writer.post(path, {"text": "My second thought"}).text
    assert "1 comments an hour" in page
    assert "My second thought" in page


def test_likes_are_limited(review, film_list, friend, monkeypatch):
    monkeypatch.setattr(limits, "LIKES", replace(limits.LIKES, most=1))
    like(friend, review)
    with pytest.raises(RefusedError, match="an hour"):
        like(friend, film_list)


def test_a_comments_address_leads_to_its_page(review, friend, browser, monkeypatch):
    monkeypatch.setattr(selectors, "COMMENTS_ON_A_PAGE", 2)
    last = [add_comment(friend, review, f"Number {n}.") for n in range(3)][-1]
    page = browser.get(last.get_absolute_url(), follow=True)
    place, anchor = page.redirect_chain[0][0].split("#")
    assert place == review.get_absolute_url() + "?comments=2"
    assert f'id="{anchor}"' in page.text
    assert "Number 1." not in page.text
