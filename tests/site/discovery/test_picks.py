import re

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from filmtrust.catalogue.merging import merge_films
from filmtrust.core.errors import RefusedError
from filmtrust.films.browsing import Wish
from filmtrust.jobs.models import Job, Kind
from filmtrust.lookups.models import FilmData, Listing
from filmtrust.ratings.lists.services import add_to_watchlist
from filmtrust.ratings.services import rate
from filmtrust.recommendations import selectors, services
from filmtrust.trust.services import set_genre_level
from tests.club import new_member, signed_in, work
from tests.site.discovery.conftest import film_in, titles


def shown(response):
    return re.findall(r'<a id="pick-\d+" href="[^"]+">([^<]+)', response.text)


def from_api(browser, query):
    return [one["film"]["title"] for one in browser.get(f"/api/v1/recommendations/?{query}").json()["results"]]


def offer(film, provider, kind="flatrate", region="US"):
    listing = Listing.objects.get_or_create(film=film, tmdb_id=film.pk, region=region)[0]
    listing.offers.create(kind=kind, provider_id=provider, provider=f"Service {provider}")


def test_the_page_and_the_api_take_the_same_filters(club, owner, browser):
    for query, expected in {
        "genre=Horror": ["Dread", "Fright"],
        "genre=Horror&decade=1980": ["Fright"],
        "runtime=long": ["Giggle"],
        "genre=Western": [],
    }.items():
        assert shown(browser.get(f"/?{query}")) == from_api(browser, query) == expected
    assert shown(browser.get("/?genre=Horror&page=2")) == []
    assert "No pick fits all of that" in browser.get("/?genre=Western").text
    assert len(shown(browser.get("/?genre=Nope&decade=x&service=8&undo=²"))) == 3
    for query in ("genre=Nope", "decade=1985", "runtime=x", "service=8", "kind=x"):
        assert browser.get(f"/api/v1/recommendations/?{query}").status_code == 400
    add_to_watchlist(owner, club["Fright"])
    assert re.findall(r'aria-pressed="true" aria-label="Watchlist: (\w+)', browser.get("/").text) == ["Fright"]


def test_a_narrow_filter_fills_its_pages_from_beyond_the_stored_picks(owner, friend, stranger, monkeypatch):
    monkeypatch.setattr("filmtrust.recommendations.refresh.PICKS", 3)
    for n in range(9):
        film = film_in(f"Film{n}", "Drama" if n < 4 else "Western")
        for member in (friend, stranger):
            rate(member, film, 5 if n < 4 else 4)
    work()
    assert set(titles(selectors.picks(owner, 1, 12))) < {f"Film{n}" for n in range(4)}
    first, second = (selectors.picks(owner, page, 3, Wish("Western")) for page in (1, 2))
    assert sorted(titles(first) + titles(second)) == [f"Film{n}" for n in range(4, 9)]
    assert (first.has_more, second.has_more) == (True, False)


def test_streaming_means_no_more_to_pay_in_the_sites_region(club, browser, friend):
    offer(club["Fright"], 8)
    offer(club["Fright"], 9, kind="ads")
    offer(club["Giggle"], 8, kind="rent")
    offer(club["Giggle"], 7, kind="free")
    offer(club["Dread"], 8, region="GB")
    assert "Any service" not in browser.get("/").text
    assert browser.get("/picks/services/").status_code == 404
    FilmData.objects.create(pk=1, tmdb_on=True)
    assert shown(browser.get("/?service=8")) == from_api(browser, "service=8") == ["Fright"]
    page = browser.post("/picks/services/save/", {"service": [7, 8, 9, 99, "x"]}, follow=True)
    assert shown(page) == from_api(browser, "service=mine") == ["Fright", "Giggle"]
    assert "JustWatch" in page.text
    assert browser.get("/picks/services/").text.count(" checked") == 3
    assert " checked" not in signed_in(friend).get("/picks/services/").text
    browser.post("/picks/services/save/", {"service": [7]})
    assert from_api(browser, "service=mine") == ["Giggle"]


def test_not_interested_acts_at_once_is_private_and_can_be_undone(club, owner, friend, browser):
    path, before = f"/films/{club['Fright'].pk}/dismiss/", selectors.predicted_stars(owner, [club["Fright"].pk])
    page = browser.post(path, headers={"Referer": "http://testserver/?genre=Horror"}, follow=True)
    assert shown(page) == ["Dread"]
    assert "<cite>Fright</cite> is out of your picks" in page.text
    assert list(Job.objects.values_list("kind", "subject")) == [(Kind.REFRESH, owner.pk)]
    for _ in ("before the refresh", "after it"):
        assert shown(browser.get("/")) == from_api(browser, "") == ["Dread", "Giggle"]
        assert shown(browser.get("/picks/overlooked/")) == []
        work()
    assert selectors.predicted_stars(owner, list(before)) == before
    assert "Bring back Fright" in browser.get("/picks/not-interested/").text
    assert "Fright" not in signed_in(friend).get("/picks/not-interested/").text
    assert browser.htmx(path + "undo/", {}).headers["HX-Trigger"]
    work()
    assert "Fright" in shown(browser.get("/"))


def test_dismissals_are_limited_and_follow_a_merge(owner, monkeypatch):
    monkeypatch.setattr(services, "MOST_DISMISSALS", 1)
    twin, kept = film_in("Twin"), film_in("Kept")
    services.dismiss(owner, twin)
    services.dismiss(owner, twin)
    with pytest.raises(RefusedError, match="1 films at most"):
        services.dismiss(owner, kept)
    merge_films({twin.pk: kept.pk})
    assert selectors.dismissed_films(owner, 1, 5).items == [kept]


def test_against_the_grain_gives_both_numbers_and_the_reason(club, owner, browser):
    predicted = selectors.predicted_stars(owner, [film.pk for film in club.values()])
    for kind, title, numbers, reason in (
        ("overlooked", "Fright", ["4.6", "3.0"], "gave it 5★"),
        ("overrated", "Giggle", ["3.8"], "gave it 1★"),
    ):
        page = browser.get(f"/picks/{kind}/")
        assert shown(page) == from_api(browser, f"kind={kind}") == [title]
        assert re.findall(r"<dd>([\d.]+)", page.text) == [*numbers, f"{predicted[club[title].pk] + 1e-9:.1f}"]
        assert reason in page.text
        assert shown(browser.get(f"/picks/{kind}/?genre=Western")) == []


def test_every_page_makes_the_same_queries_with_more_in_it(club, owner, friend, browser):
    FilmData.objects.create(pk=1, tmdb_on=True)
    paths = ["/?genre=Horror", "/?service=mine", f"/films/{club['Dread'].pk}/similar/", "/people/friend/trust/genres/"]
    paths += [f"/picks/{name}/" for name in ("overlooked", "overrated", "not-interested", "services")]

    def grow(genres):
        for genre in genres:
            member, liked, hidden = new_member(genre), film_in(f"{genre} one", "Horror"), film_in(genre, genre)
            for rater, film in ((member, liked), (friend, liked), (member, hidden)):
                rate(rater, film, 4)
            offer(liked, liked.pk)
            services.set_subscriptions(owner, [*selectors.subscriptions(owner), liked.pk])
            services.dismiss(owner, hidden)
            set_genre_level(owner, friend, genre, 3)
        work()
        cache.clear()
        counts = []
        for path in paths:
            with CaptureQueriesContext(connection) as queries:
                assert browser.get(path).status_code == 200
            counts.append((path, len(queries)))
        return counts

    assert grow(["War"]) == grow(["Crime", "Drama", "Music", "Sport"])
