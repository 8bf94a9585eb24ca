import re
from xml.etree import ElementTree

import pytest

from filmtrust.accounts.services import update_profile
from filmtrust.ratings.diary.services import Log, log_viewing
from filmtrust.ratings.lists.services import create_list
from filmtrust.ratings.services import rate, write_review
from tests.club import change_site, new_film, set_visibility

PATH = "/people/owner/rss/"


@pytest.fixture
def public(owner):
    change_site(open_to_visitors=True)
    set_visibility(owner, "public")


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize("visibility", ["public", "members", "friends"])
def test_only_a_public_profile_on_an_open_site_has_one(visibility, is_open, owner, browser, visitor):
    change_site(open_to_visitors=is_open)
    set_visibility(owner, visibility)
    exists = is_open and visibility == "public"
    assert {client.get(PATH).status_code for client in (browser, visitor)} == {200 if exists else 404}
    assert (PATH in browser.get("/people/owner/").text) == exists


def test_it_withholds_spoilers_and_all_that_is_private_even_from_its_owner(public, owner, browser):
    films = [new_film(f"Film {n}") for n in range(4)]
    write_review(owner, films[0], text="Secret ending.", has_spoilers=True)
    write_review(owner, films[1], text="Open ||secret *twist*\n\nsecret|| words.")
    rate(owner, films[1], 3.5, private=True)
    log_viewing(owner, films[2], Log(stars=3.5, note="Secret note.", private=True))
    rate(owner, films[3], 4)
    create_list(owner, name="Secret list", private=True)
    text = browser.get(PATH).text
    titles = [item.findtext("title") for item in ElementTree.fromstring(text).iter("item")]
    assert titles == ["Rated Film 3 (2000) ★★★★", "Reviewed Film 1 (2000)", "Reviewed Film 0 (2000)"]
    assert "Open [spoiler]" in text
    assert not re.search("secret|twist|½", text, re.IGNORECASE)


def test_it_is_valid_with_absolute_links_whatever_the_text(public, owner, visitor, settings):
    settings.SITE_URL = "https://films.example.org"
    odd = "]]> <b> & \x01\x0b\uffff 🎬"
    update_profile(owner, display_name=odd, bio="", visibility="public")
    write_review(owner, new_film(f"Film {odd}"), text=f"{odd} [mine](/people/owner/)")
    create_list(owner, name=odd, description=odd)
    items = list(ElementTree.fromstring(visitor.get(PATH).content).iter("item"))
    bodies = "".join(item.findtext("description") for item in items)
    links = [item.findtext("link") for item in items] + re.findall('href="([^"]*)"', bodies)
    assert len(links) == 5
    assert all(link.startswith("https://films.example.org/") for link in links)
    assert "<b>" not in bodies
    assert "🎬" in bodies
