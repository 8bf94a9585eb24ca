import re

import pytest

from filmtrust.accounts.models import Member, Visibility
from filmtrust.pages.stats import views
from filmtrust.ratings.models import Rating
from filmtrust.trust.services import block
from tests.club import change_site, set_visibility, signed_in
from tests.site.stats.conftest import logged, many_films, rated

PATHS = [f"/people/owner/statistics/{year}" for year in ("", "2019/", "2020/")]


def read(browser):
    pages = [browser.get(path) for path in PATHS]
    return [(page.status_code, re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", page.text)) for page in pages]


def statuses(browser):
    return [browser.get(path).status_code for path in PATHS]


@pytest.fixture
def shared(owner):
    films = many_films(3, "Drama", runtime=100)
    rated(owner, films[:2], 4, "2020-02-01")
    logged(owner, films[2:], "2020-01-01")
    return films


def test_private_entries_change_nothing_for_others(owner, friend, browser, shared, monkeypatch):
    monkeypatch.setattr(views, "LONG_HISTORY", 5)
    reader = signed_in(friend)
    before = read(reader)
    secrets = many_films(6, "Horror", title="Secret", director="Secret", runtime=90)
    rated(owner, [*secrets, shared[2]], 5, "2020-02-01", private=True)
    logged(owner, secrets + shared, "2019-01-01", private=True, stars=1, tags=["Secret"])
    assert read(reader) == before
    assert statuses(reader) == [200, 404, 200]

    mine, as_others = (browser.htmx(PATHS[0] + query).text for query in ("", "?shared"))
    assert "include your private entries" in mine
    assert ("Secret" in mine, "Secret" in as_others) == (True, False)
    assert "<b>3</b> films" in as_others


def test_a_private_rating_hides_the_stars_of_a_shared_entry(owner, friend, browser, film):
    rated(owner, [film], 4.5)
    logged(owner, [film], "2020-01-01", stars=4.5)
    visits = [(signed_in(friend), PATHS[2]), (browser, PATHS[2] + "?shared"), (browser, PATHS[2])]
    assert all("4.5 stars" in client.get(path).text for client, path in visits)
    Rating.objects.update(private=True)
    assert ["4.5 stars" in client.get(path).text for client, path in visits] == [False, False, True]


def test_statistics_are_as_hidden_as_the_profile(owner, friend, stranger, visitor, shared):
    as_friend, as_stranger = signed_in(friend), signed_in(stranger)
    change_site(open_to_visitors=True)
    assert statuses(visitor) == [404] * 3
    set_visibility(owner, Visibility.PUBLIC)
    assert statuses(visitor) == [200, 404, 200]
    set_visibility(owner, Visibility.FRIENDS)
    assert (statuses(as_friend), statuses(as_stranger)) == ([200, 404, 200], [404] * 3)
    set_visibility(owner, Visibility.MEMBERS)
    block(owner, friend)
    assert (statuses(as_friend), statuses(as_stranger)) == ([404] * 3, [200, 404, 200])
    Member.objects.filter(pk=owner.pk).update(is_active=False)
    assert statuses(as_stranger) == [404] * 3
