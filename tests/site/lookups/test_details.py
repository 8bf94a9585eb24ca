"""Which films are asked about, and what is kept."""

import os
import re

import pytest
from django.core.files.storage import storages

from filmtrust.catalogue.merging import merge_films
from filmtrust.core.models import Source
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film
from filmtrust.films.recording import record_films
from filmtrust.films.selectors import listed_films
from filmtrust.jobs.models import Job, Kind, Priority
from filmtrust.jobs.runner import run_next
from filmtrust.jobs.services import enqueue
from filmtrust.lookups import details, inquiries
from filmtrust.lookups.models import Listing, Offer
from filmtrust.pages.rendering.components import poster
from filmtrust.ratings.models import FilmList, ListItem, Rating, Viewing
from tests.club import change_site, new_film
from tests.film_services import png
from tests.site.lookups.errands import configure, let_pass, routine, run_errands

OFFERS = {"GB": {"flatrate": ["Reel & Co"], "rent": ["Shop", "Kiosk"]}, "US": {"flatrate": ["Far Away"]}}


def loaded(*facts):
    return record_films(facts, Source.objects.create(kind=Source.Kind.CATALOGUE))


def asked_ids(tmdb):
    return [int(asked.path.split("/")[-1]) for asked in tmdb.asked if asked.path.startswith("/3/movie/")]


def stored_posters():
    return sorted(storages["posters"].listdir("")[1]) if storages["posters"].exists("") else []


@pytest.fixture
def listed(tmdb):
    tmdb.film(71, "Salt Road", offers=OFFERS, overview="A <i>long</i> walk.")
    film = new_film("Salt Road", 2001, tmdb_id=71)
    routine()
    return Film.objects.get(pk=film.pk)


def test_used_films_come_first_and_the_rest_of_a_catalogue_is_left_alone(owner, tmdb, monkeypatch):
    monkeypatch.setattr(inquiries, "BEST_KNOWN", 1)
    facts = [Facts(f"Film {number}", 2001, tmdb_id=number, popularity=number) for number in range(1, 11)]
    rated, viewed, on_list, *secret = loaded(*facts)
    for private, films in ((False, (rated, viewed, on_list)), (True, secret)):
        Rating.objects.create(member=owner, film_id=films[0], stars=4, private=private)
        Viewing.objects.create(member=owner, film_id=films[1], private=private)
        film_list = FilmList.objects.create(member=owner, name=str(private), private=private)
        ListItem.objects.create(film_list=film_list, film_id=films[2], position=1)
    record_films([Facts("Imported", tmdb_id=20)], Source.objects.create(kind=Source.Kind.IMPORT))
    new_film("Typed", tmdb_id=21)
    new_film("A title alone", None)
    routine()
    assert asked_ids(tmdb) == [1, 2, 3, 20, 21, 10]
    assert len(tmdb.asked) == 6


def test_wikidata_fills_only_blanks_and_takes_many_ids_in_one_search(wikidata):
    for number in range(10):
        wikidata.film(f"Their {number}", 1999, imdb=f"tt700000{number}", tmdb=70 + number, director="Ana Reis")
        new_film(f"Our {number}", None, director="Bo Lind" * (number == 0), imdb_id=f"tt700000{number}")
    routine()
    assert list(Film.objects.order_by("pk").values_list("title", "year", "director", "tmdb_id")[:2]) == [
        ("Our 0", 1999, "Bo Lind", 70),
        ("Our 1", 1999, "Ana Reis", 71),
    ]
    assert [asked.query["maxlag"] for asked in wikidata.asked] == ["5"] * 3


def test_an_opened_film_goes_first_and_the_page_is_sent_its_details(browser, tmdb):
    new_film("Waiting", tmdb_id=5)
    enqueue(Kind.DETAILS, priority=Priority.LAST)
    (film,) = loaded(Facts("Salt Road", 2001, tmdb_id=71))
    tmdb.film(71, "Salt Road")
    address = f"/films/{film}/details/"
    assert address in browser.get(f"/films/{film}/").text
    assert "Fetching" in browser.htmx(address, {}).text
    assert (browser.htmx(address).status_code, tmdb.asked) == (204, [])
    run_errands()
    assert asked_ids(tmdb) == [71, 5]
    assert re.search("/posters/.*The story of Salt Road", browser.htmx(address).text, re.DOTALL)
    assert address not in browser.get(f"/films/{film}/").text
    assert browser.post(address).url == f"/films/{film}/"
    assert not Job.objects.filter(kind=Kind.DETAILS).exists()


def test_a_run_stops_when_its_time_is_up_and_asks_for_another(tmdb, monkeypatch):
    monkeypatch.setattr(details, "RUN_SECONDS", 0)
    for number in (1, 2):
        new_film(f"Film {number}", tmdb_id=number)
    enqueue(Kind.DETAILS, priority=Priority.LAST)
    run_next(Job.objects.filter(kind=Kind.DETAILS))
    assert asked_ids(tmdb) == [1]
    assert Job.objects.claimable().get(kind=Kind.DETAILS).priority == Priority.LAST


def test_an_unknown_film_waits_two_months_unless_it_is_corrected(tmdb):
    film = new_film("Salt Road", tmdb_id=1)
    for days in (59, 2, 0):
        routine()
        let_pass(days=days)
    assert asked_ids(tmdb) == [1, 1]
    Film.objects.filter(pk=film.pk).update(tmdb_id=2)
    routine()
    assert asked_ids(tmdb) == [1, 1, 2]


def test_a_listing_is_shown_as_text_with_its_credits_and_can_be_filtered_on(browser, listed):
    page = browser.get(listed.get_absolute_url()).text
    for shown in ("A &lt;i&gt;long&lt;/i&gt; walk.", "Reel &amp; Co", "Shop, Kiosk", "JustWatch", "not endorsed"):
        assert shown in page
    assert "Far Away" not in page
    streams = {"listing__offers__kind": Offer.Kind.STREAM, "listing__offers__provider_id": len("Reel & Co")}
    assert Film.objects.get(listing__region="GB", **streams) == listed
    assert (listed.director, listed.runtime, listed.genres.count()) == ("", None, 0)


def test_a_poster_is_served_by_the_site_to_those_who_may_see_films(browser, visitor, listed, django_assert_num_queries):
    with django_assert_num_queries(0):
        address = re.search(r'<img src="(.+?)"', poster(listed))[1]
    response = browser.get(address)
    assert (response.getvalue(), response["Content-Type"]) == (png(71), "image/png")
    assert set(response["Cache-Control"].split(", ")) == {"private", "max-age=2592000", "immutable"}
    assert "login" in visitor.get(address).url
    change_site(open_to_visitors=True)
    assert visitor.get(address).getvalue() == png(71)
    storages["posters"].delete(listed.poster)
    for refused in (browser.get(address), browser.get("/posters/../secret_key")):
        assert (refused.status_code, refused["Cache-Control"]) == (404, "no-store")


@pytest.mark.parametrize(
    "fields",
    [
        {"poster": b"<svg onload='x'/>"},
        {"poster": png() + bytes(2**20)},
        {"poster_path": None},
        {"poster_path": "/gone.jpg"},
        {"poster_path": "/../w342/p71.png"},
    ],
    ids=["not an image", "too large", "none", "404", "odd path"],
)
def test_a_bad_poster_is_left_out_and_the_rest_kept(tmdb, fields):
    tmdb.film(71, "Salt Road", **fields)
    new_film("Salt Road", tmdb_id=71)
    routine()
    assert (Listing.objects.get().film.poster, stored_posters()) == ("", [])


def test_a_refresh_replaces_a_listing_and_a_film_that_vanishes_loses_it(tmdb, listed):
    tmdb.film(71, "Salt Road", poster=png(9))
    let_pass(days=15)
    routine()
    assert stored_posters() == [Film.objects.get().poster] != [listed.poster]
    assert (Listing.objects.get().synopsis, Offer.objects.count()) == ("The story of Salt Road.", 0)
    del tmdb.movies[71]
    let_pass(days=15)
    routine()
    assert (Listing.objects.count(), Film.objects.get().poster, stored_posters()) == (0, "", [])


def test_nothing_outlives_six_months_even_with_tmdb_off(listed):
    configure(tmdb_on=False)
    os.utime(storages["posters"].path(listed.poster), (0, 0))
    let_pass(days=149)
    routine("expire")
    assert stored_posters() == [listed.poster]
    let_pass(days=2)
    routine("expire")
    assert (Listing.objects.count(), Offer.objects.count(), Film.objects.get().poster) == (0, 0, "")
    assert stored_posters() == []


def test_the_poster_of_a_merged_duplicate_is_swept_up(tmdb, listed):
    tmdb.film(72, "Salt Rd")
    duplicate = new_film("Salt Rd", tmdb_id=72)
    routine()
    merge_films({duplicate.pk: listed.pk})
    routine("expire")
    assert len(stored_posters()) == 2
    for name in stored_posters():
        os.utime(storages["posters"].path(name), (0, 0))
    routine("expire")
    assert stored_posters() == [listed.poster]


@pytest.mark.parametrize(("year", "left"), [(2002, 1), (1971, 2)])
def test_films_that_hold_one_id_each_of_a_pair_are_merged_if_their_years_agree(wikidata, year, left):
    wikidata.film("Salt Road", imdb="tt7000001", tmdb=71)
    new_film("Salt Road", 2001, imdb_id="tt7000001")
    new_film("Estrada do Sal", year, tmdb_id=71)
    routine()
    assert listed_films().count() == left
