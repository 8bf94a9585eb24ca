import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from filmtrust.ratings.services import rate, write_review
from filmtrust.trust.services import follow
from tests.club import new_film, new_member, work


def polled(page):
    return html.unescape(re.search(r'id="picks" hx-get="([^"]+)"', page.text)[1])


def test_an_empty_page_says_what_to_do(browser):
    assert "Working out your picks" in browser.get("/").text
    work()
    assert "Invite a friend" in browser.get("/").text


def test_the_list_is_sent_again_only_when_it_has_changed(friend, film, browser):
    work()
    poll = "/" + polled(browser.get("/"))
    assert browser.htmx(poll).status_code == 204
    rate(friend, film, 4.5)
    work()
    fragment = browser.htmx(poll).text
    assert "<html" not in fragment
    assert all(part in fragment for part in ("Harbour Lights", "network says 4.5★", "A guess", "gave it 4.5★"))


def test_a_fragment_sends_a_signed_out_member_to_sign_in(visitor):
    assert visitor.htmx("/").headers["HX-Redirect"] == "/accounts/login/"


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/welcome/",
        "/films/",
        "/films/{film}/",
        "/friends/",
        "/people/",
        "/people/friend/",
        "/api/v1/recommendations/",
    ],
)
def test_a_page_makes_the_same_queries_on_a_fuller_site(owner, friend, film, browser, path):
    def grow(numbers):
        for n in numbers:
            member, other = new_member(f"member{n}"), new_film(f"Film {n}")
            follow(owner, member)
            follow(friend, member)
            for rater, rated in ((member, film), (member, other), (friend, other)):
                rate(rater, rated, 1 + n % 5)
            write_review(member, film, text="Seen it.")
        work()
        with CaptureQueriesContext(connection) as queries:
            assert browser.get(path.format(film=film.pk)).status_code == 200
        return len(queries)

    assert grow(range(2)) == grow(range(2, 9))
