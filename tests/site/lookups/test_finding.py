import re

import pytest

from filmtrust.films.models import Film
from filmtrust.lookups import services
from filmtrust.lookups.models import Search
from tests.club import change_site, new_film, signed_in
from tests.film_services import Reply, claim, tmdb_error
from tests.site.lookups.errands import configure, let_pass, routine, run_errands


def look_up(browser, query):
    address = browser.post(f"/lookups/?q={query}").url
    run_errands()
    return address


def offered(browser, address):
    return re.findall(r'aria-label="Add (.+?)"', browser.get(address).text)


def test_a_missing_film_is_found_by_the_worker_and_added_without_javascript(browser, wikidata, tmdb):
    wikidata.film("Salt Road", imdb="tt7000001", tmdb=71, director="Ana Reis", P136=[claim(wikidata.item("war film"))])
    tmdb.film(71, "Salt Road")
    tmdb.film(72, "Salt <b>Lake</b>", None)
    assert "Look it up on Wikidata and TMDB" in browser.get("/films/?q=salt").text
    address = browser.post("/lookups/?q=salt").url
    assert browser.get(address)["Refresh"]
    assert browser.htmx(f"{address}?polling").status_code == 204
    assert wikidata.asked == tmdb.asked == []

    run_errands()
    page = browser.get(address)
    assert "Refresh" not in page
    assert "not endorsed" in page.text
    assert offered(browser, address) == ["Salt Road (2001)", "Salt &lt;b&gt;Lake&lt;/b&gt;"]
    assert not any("maxlag" in asked.query for asked in wikidata.asked)
    added = {browser.post(f"{address}add/0/").url for _ in range(2)}
    film = Film.objects.get()
    assert added == {film.get_absolute_url()}
    assert (film.director, film.imdb_id, film.source.kind) == ("Ana Reis", "tt7000001", "wikidata")
    assert [genre.name for genre in film.genres.all()] == ["War"]
    assert "Already here" in browser.get(address).text
    assert "not among the results" in browser.htmx(f"{address}add/2/", {}).text


def test_a_film_from_tmdb_alone_stays_bare(browser, tmdb):
    tmdb.film(71, "Salt Road", imdb="tt7000001", director="Ana Reis")
    browser.post(look_up(browser, "salt") + "add/0/")
    routine()
    film = Film.objects.get()
    assert (str(film), film.tmdb_id, film.imdb_id, film.source.kind) == ("Salt Road (2001)", 71, "tt7000001", "tmdb")
    assert (film.director, film.runtime, film.genres.count()) == ("", None, 0)


def test_a_film_that_the_catalogue_has_without_ids_is_filled_in_not_doubled(browser, wikidata):
    film = new_film("Salt Road", 2002)
    wikidata.film("Salt Road", 2001, imdb="tt7000001")
    assert browser.post(look_up(browser, "salt") + "add/0/").url == film.get_absolute_url()
    assert Film.objects.get().imdb_id == "tt7000001"


def test_more_pages_come_from_each_service_that_has_them(browser, wikidata, tmdb):
    for number in range(1, 24):
        wikidata.film(f"Salt {number}", tmdb=number)
        tmdb.film(number + 10, f"Salt {number + 10}")
    address, counts = look_up(browser, "salt"), []
    while "Show more" in browser.get(address).text:
        counts.append(len(offered(browser, address)))
        for _ in range(2):
            browser.post(f"{address}more/")
        run_errands()
    assert counts == [30, 33]
    assert offered(browser, address) == [f"Salt {number} (2001)" for number in range(1, 34)]
    assert [service for service, _ in Search.objects.get().finds] == ["wikidata"] * 23 + ["tmdb"] * 10
    assert [asked.query["page"] for asked in tmdb.asked] == ["1", "2"]


def test_an_empty_result_says_what_to_do(browser, wikidata, tmdb):
    assert "Nothing was found" in browser.get(look_up(browser, "salt")).text


def test_one_service_failing_leaves_the_others_results_and_a_way_to_retry(browser, wikidata, tmdb):
    wikidata.film("Salt Road")
    tmdb.film(72, "Salt Lake")
    wikidata.next = [Reply(status=502)]
    address = look_up(browser, "salt")
    assert "Wikidata did not answer" in browser.get(address).text
    assert offered(browser, address) == ["Salt Lake (2001)"]
    assert len(offered(browser, look_up(browser, "salt"))) == 2


@pytest.mark.parametrize(("seconds", "found"), [(3, 1), (600, 0)])
def test_a_search_sits_out_a_short_429_and_gives_up_on_a_long_one(browser, tmdb, seconds, found):
    tmdb.film(72, "Salt Lake")
    tmdb.next = [tmdb_error(429, 25, **{"Retry-After": seconds})]
    address = look_up(browser, "salt")
    assert len(tmdb.asked) == 1
    let_pass(seconds=4)
    run_errands()
    assert len(offered(browser, address)) == len(tmdb.asked) - 1 == found
    assert ("TMDB did not answer" in browser.get(address).text) == (not found)


def test_a_member_is_not_kept_waiting_for_a_worker_that_is_down(browser, tmdb):
    address = browser.post("/lookups/?q=salt").url
    let_pass(minutes=2)
    assert "TMDB did not answer" in browser.htmx(f"{address}?polling").text


def test_a_search_is_its_authors_alone_and_is_soon_deleted(browser, boss, visitor, tmdb):
    tmdb.film(72, "Salt Lake")
    change_site(open_to_visitors=True)
    address, other = look_up(browser, "salt"), signed_in(boss)
    replies = [other.get(address), other.post(f"{address}add/0/"), other.post(f"{address}more/")]
    assert [reply.status_code for reply in replies] == [404] * 3
    assert "login" in visitor.get(address).url
    assert "login" in visitor.post("/lookups/?q=salt").url
    assert "Look it up" not in visitor.get("/films/?q=salt").text
    routine("expire")
    assert Search.objects.exists()
    let_pass(minutes=61)
    routine("expire")
    assert not Search.objects.exists()


def test_searches_are_limited_for_each_member_and_a_repeat_is_free(browser, stranger, tmdb, monkeypatch):
    monkeypatch.setattr(services, "MOST_SEARCHES", 2)
    assert look_up(browser, "one") == look_up(browser, "one") != look_up(browser, "two")
    assert "Try again later" in browser.htmx("/lookups/?q=three", {}).text
    assert "Type a title" in browser.htmx("/lookups/?q=+", {}).text
    look_up(signed_in(stranger), "four")
    let_pass(minutes=61)
    look_up(browser, "five")
    assert [asked.query["query"] for asked in tmdb.asked] == ["one", "two", "four", "five"]


def test_no_request_leaves_once_the_services_are_off(browser, film, wikidata, tmdb):
    browser.post("/lookups/?q=salt")
    browser.post(f"/films/{film.pk}/details/")
    configure(wikidata_on=False, tmdb_on=False)
    assert "does not look films up" in browser.htmx("/lookups/?q=road", {}).text
    assert "Look it up" not in browser.get("/films/?q=salt").text
    assert "/details/" not in browser.get(film.get_absolute_url()).text
    routine()
    assert wikidata.asked == tmdb.asked == []
