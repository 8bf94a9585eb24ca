import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from filmtrust.pages.stats import views
from tests.club import signed_in
from tests.site.stats.conftest import logged, many_films, publish_build, rated

ALL_TIME = "/people/owner/statistics/"


def test_empty_pages_say_what_to_do(browser, today):
    assert "Rate some films" in browser.get(ALL_TIME).text
    assert "your year in review begins" in browser.get(f"{ALL_TIME}2024/").text
    assert {browser.get(f"{ALL_TIME}{year}/").status_code for year in (0, 2023, 10**30)} == {404}


def test_odd_dates_and_markup_do_no_harm(owner, browser):
    films = many_films(3, "<i>", title="<i>", director="<i>", country="<i>")
    for day in ("0001-01-01", "2020-02-29"):
        logged(owner, films, day, stars=4, tags=["<i>"])
    for path in (ALL_TIME, f"{ALL_TIME}1/", f"{ALL_TIME}2020/"):
        page = browser.get(path).text
        assert "&lt;i&gt;" in page
        assert "<i>" not in page
    assert 'aria-label="29 February: 3 films"' in page


def test_a_long_history_follows_its_page_with_or_without_javascript(owner, browser, monkeypatch):
    monkeypatch.setattr(views, "LONG_HISTORY", 2)
    logged(owner, many_films(3), "2020-01-01")
    for path in (ALL_TIME, f"{ALL_TIME}2020/"):
        first, fragment, whole = browser.get(path), browser.htmx(path), browser.get(f"{path}?whole=1")
        assert ["<b>3</b> films" in page.text for page in (first, fragment, whole)] == [False, True, True]
        assert f'hx-get="{path}"' in first.text
        assert "<body>" not in fragment.text


def test_the_same_queries_with_more_films(owner, friend, crowd, browser):
    visits = [(client, ALL_TIME + path) for client in (browser, signed_in(friend)) for path in ("", "2020/")]

    def grow(count):
        films = many_films(count, f"Genre {count}", director=f"Director {count}", runtime=count)
        for rater in (owner, *crowd):
            rated(rater, films, 5 if rater == owner else 2)
        for day in ("2019-01-01", "2020-01-01"):
            logged(owner, films, day, tags=[f"tag {count}"])
        publish_build()
        counts = []
        for client, path in visits:
            client.get(path)
            with CaptureQueriesContext(connection) as queries:
                assert "Loved more" in client.get(path).text
            counts.append(len(queries))
        return counts

    assert grow(2) == grow(20)


def test_every_year_is_linked_from_the_latest(owner, browser, film):
    for year in range(2010, 2018):
        logged(owner, [film], f"{year}-01-01")
    linked = re.findall(rf'href="{ALL_TIME}(\d+)/"', browser.get(ALL_TIME).text)
    assert linked == [str(year) for year in range(2017, 2009, -1)]
