"""Outages, rate limits and replies that make no sense."""

import time
from datetime import timedelta
from email.utils import formatdate

import pytest

from filmtrust.films.models import Film
from filmtrust.jobs.celery import ROUTINE_SECONDS
from filmtrust.jobs.models import Kind, Queue
from filmtrust.lookups import health, services
from filmtrust.lookups.clients import base
from filmtrust.lookups.models import Health, Inquiry, Listing, Search, Service
from tests.club import new_film
from tests.film_services import KEY, Reply, tmdb_error
from tests.site.lookups.errands import let_pass, routine, run_errands

PACE = dict(health.INTERVAL)
FAULTS = {
    "silence": (Reply({}, pause=1), "too long"),
    "a trickle": (Reply(b" " * 100, drip=0.05), "too long"),
    "cut short": (Reply(b"{", headers={"Content-Length": 99}), "could not be reached"),
    "503": (Reply(b"<html>", 503), "out of service"),
    "403": (Reply(b"", 403), "token|contact"),
    "429": (Reply(b"", 429, {"Retry-After": "soon"}), "slow down"),
    "no body": (Reply(), "empty"),
    "no content": (Reply({}), "empty|no search results"),
    "not JSON": (Reply(b"<html>\xff"), "could not be read"),
    "the wrong shape": (Reply([1]), "could not be read"),
    "a 404 that is not about a film": (Reply(b"<html>", 404), "HTTP 404"),
    "a redirect": (Reply(b"", 302, {"Location": "/elsewhere"}), "HTTP 302"),
    "500": (tmdb_error(500, 11), "HTTP 500"),
}


@pytest.fixture(params=["wikidata", "tmdb"])
def service(request):
    """Either service, with a film that it can give an IMDb id."""
    mock = request.getfixturevalue(request.param)
    if request.param == "tmdb":
        mock.film(71, "Salt Road", imdb="tt7000001")
    else:
        mock.film("Salt Road", imdb="tt7000001", tmdb=71)
    new_film("Salt Road", tmdb_id=71)
    return mock


def is_filled():
    return Film.objects.filter(imdb_id="tt7000001").exists()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_put_in_words_and_the_work_carries_on_later(service, fault, monkeypatch, caplog):
    reply, words = FAULTS[fault]
    service.next = [reply]
    with monkeypatch.context() as patch:
        patch.setattr(base, "TIMEOUT", 0.2 if words == "too long" else 4)
        routine()
    assert (len(service.asked), is_filled()) == (1, False)
    assert Health.objects.filter(error__regex=words, failures=1).exists(), Health.objects.get().error
    let_pass(hours=7)
    routine()
    assert (is_filled(), Health.objects.get().failures) == (True, 0)
    assert KEY not in caplog.text + Health.objects.get().error


def test_slow_answers_do_not_add_up_to_a_long_run(service, monkeypatch):
    monkeypatch.setattr(base, "LONGEST_CONVERSATION", 0.3)
    usual = service.answer
    monkeypatch.setattr(service, "answer", lambda asked: usual(asked)._replace(pause=0.4))
    routine()
    assert len(service.asked) == 1
    assert "too slowly" in Health.objects.get().error


def test_an_outage_is_tried_less_and_less_often_and_ends_by_itself(service):
    service.next = [Reply(status=502)] * 3
    routine()
    tries = []
    for _ in range(7):
        let_pass(seconds=5)
        run_errands()
        tries.append(3 - len(service.next))
    assert (tries[:3], is_filled()) == ([2, 2, 3], True)


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_binds_the_routine_an_opened_film_and_a_search(service, owner, as_date):
    service.next = [Reply(b"", 429, {"Retry-After": formatdate(time.time() + 120, usegmt=True) if as_date else 120})]
    routine()
    let_pass(seconds=90)
    services.request_details(Film.objects.get().pk)
    services.start_search(owner, "salt")
    routine()
    assert len(service.asked) == 1
    let_pass(seconds=31)
    run_errands()
    assert is_filled()


def test_lag_holds_back_the_routine_but_not_a_search(wikidata, owner):
    wikidata.film("Salt Road", imdb="tt7000001")
    new_film("Salt Road", 2001)
    wikidata.next = [Reply({"error": {"code": "maxlag", "lag": 9}}, headers={"Retry-After": 60})]
    routine()
    let_pass(seconds=30)
    routine()
    assert len(wikidata.asked) == 1
    services.start_search(owner, "salt")
    run_errands()
    assert Search.objects.get().found


def test_a_film_that_always_trips_a_service_does_not_hold_back_the_next(tmdb):
    tmdb.film(1, "Broken", release_date=[])
    tmdb.film(2, "Sound")
    for number in (1, 2):
        new_film(f"Film {number}", tmdb_id=number)
    routine()
    let_pass(seconds=6)
    run_errands()
    assert Listing.objects.get().tmdb_id == 2


def test_an_image_server_that_is_down_costs_no_film_its_poster(tmdb):
    tmdb.film(1, "Salt Road")
    new_film("Salt Road", tmdb_id=1)
    tmdb.next = [None, Reply(status=503)]
    routine()
    assert "image server" in Health.objects.get().error
    let_pass(seconds=6)
    run_errands()
    assert Film.objects.get().poster


def test_a_failing_service_does_not_hold_back_the_other(wikidata, tmdb):
    tmdb.film(1, "Salt Road")
    new_film("Salt Road", tmdb_id=1)
    wikidata.next = [Reply(status=502)] * 9
    routine()
    assert Listing.objects.exists()


def test_the_routine_keeps_to_wikidatas_rate_and_leaves_room_for_a_search(wikidata, owner, monkeypatch):
    monkeypatch.setattr(health, "INTERVAL", PACE)
    for number in range(250):
        new_film(f"Film {number}")
    started = time.monotonic()
    routine()
    for _ in range(12):
        let_pass(seconds=5)
        run_errands()
    minutes = 1 + (time.monotonic() - started) / 60
    assert 100 < len(wikidata.asked) == Inquiry.objects.count() < 200 * minutes
    assert health.wait_for(Service.WIKIDATA, searching=True) == timedelta()


def test_routines_are_jobs_of_the_queue_that_their_timer_rings():
    assert {Kind(kind).queue for kind in ROUTINE_SECONDS} == {Queue.ERRANDS}
