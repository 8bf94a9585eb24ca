import pytest
from django.contrib.admin.models import LogEntry

from filmtrust.films.models import Film
from filmtrust.lookups.models import FilmData, Listing
from tests.club import new_film, signed_in
from tests.film_services import KEY, TOKEN
from tests.site.lookups.errands import run_errands

PAGE = "/admin/lookups/filmdata/1/change/"


@pytest.fixture
def admin(boss):
    return signed_in(boss)


def save(admin, **fields):
    response = admin.post(PAGE, {"region": "GB", **fields})
    run_errands()
    return response


def test_both_are_off_until_an_admin_switches_them_on(admin, browser):
    assert admin.get("/admin/lookups/filmdata/", follow=True).text.count("has not been asked") == 2
    assert "login" in browser.post(PAGE, {"region": "GB", "tmdb_on": "on", "token": KEY}).url
    assert FilmData.current().services == []
    save(admin, wikidata_on="on", contact="https://films.invalid/", tmdb_on="on", token=f" {KEY}\n", region="de")
    config = FilmData.current()
    assert (config.services, config.tmdb_token, config.region) == (["wikidata", "tmdb"], KEY, "DE")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"wikidata_on": "on"}, "a way to reach you"),
        ({"wikidata_on": "on", "contact": "a@b.invalid\r\nX: 1"}, "Give one email or web address"),
        ({"wikidata_on": "on", "contact": "zoë@b.invalid"}, "Give one email or web address"),
        ({"tmdb_on": "on"}, "needs a token"),
        ({"tmdb_on": "on", "token": f"Bearer {TOKEN}"}, "the token alone"),
        ({"tmdb_on": "on", "token": TOKEN, "region": "1"}, "two-letter code"),
    ],
)
def test_bad_settings_are_refused_without_showing_the_token(admin, fields, words):
    page = save(admin, **fields).text
    assert words in page
    assert TOKEN not in page
    assert not FilmData.objects.exists()


def test_a_wrong_token_is_explained_and_a_right_one_works_at_once_and_stays_secret(admin, tmdb, caplog):
    tmdb.film(71, "Salt Road")
    new_film("Salt Road", tmdb_id=71)
    save(admin, tmdb_on="on", token="wrong")
    assert "Failing now, last tried 0\xa0minutes ago: It did not accept the token." in admin.get(PAGE).text
    save(admin, tmdb_on="on", token=TOKEN)
    assert Listing.objects.exists()
    save(admin, tmdb_on="on")
    page = admin.get(PAGE).text
    assert "It last answered" in page
    assert FilmData.current().tmdb_token == TOKEN
    assert TOKEN not in page + str(list(LogEntry.objects.values())) + caplog.text


def test_a_new_region_is_fetched_and_deleting_the_token_deletes_what_tmdb_sent(admin, tmdb):
    tmdb.film(71, "Salt Road", offers={"DE": {"free": ["Mediathek"]}})
    new_film("Salt Road", tmdb_id=71)
    save(admin, tmdb_on="on")
    assert not Listing.objects.get().offers.exists()
    save(admin, tmdb_on="on", region="DE")
    assert Listing.objects.get().offers.get().provider == "Mediathek"
    save(admin, tmdb_on="on", region="DE", forget="on")
    assert (FilmData.current().services, FilmData.current().tmdb_token) == ([], "")
    assert (Listing.objects.count(), Film.objects.get().poster) == (0, "")
