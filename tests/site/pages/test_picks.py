import html
import re

from filmtrust.ratings.services import rate
from tests.club import work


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
