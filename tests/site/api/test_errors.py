"""One shape for every error, and the limits of rate."""

from types import SimpleNamespace

import pytest
from django.core.cache import cache

from filmtrust.api import access, account
from filmtrust.api.imports import ImportView
from filmtrust.core import rates
from filmtrust.imports.services import discard, start_import
from tests.club import PASSWORD
from tests.site.api.conftest import Api

JSON = "application/json"
CASES = [
    (404, "GET", "nowhere/", "", JSON),
    (404, "POST", "me", "{}", JSON),
    (404, "GET", f"films/{10**30}/", "", JSON),
    (404, "GET", "people/%00/", "", JSON),
    (404, "GET", "people/%ED%A0%80/", "", JSON),
    (405, "POST", "feed/", "{}", JSON),
    (405, "OPTIONS", "feed/", "", JSON),
    (413, "POST", "lists/", '{"name": "' + "x" * 2**20 + '"}', JSON),
    (415, "POST", "lists/", "name", "text/plain"),
    (400, "POST", "lists/", '{"name": ', JSON),
    (400, "POST", "lists/", b'{"name": "\xff"}', JSON),
    (400, "POST", "lists/", '{"name": "a\\u0000"}', JSON),
    (400, "POST", "lists/", '{"name": "a\\ud800"}', JSON),
    (400, "POST", "lists/", '{"name": 5}', JSON),
    (400, "POST", "lists/", "null", JSON),
    (400, "POST", "lists/", "name=a%00", "application/x-www-form-urlencoded"),
    (400, "PATCH", "me/", '{"visibility": "friends"}', "application/x-www-form-urlencoded"),
    (400, "POST", "diary/", '{"film": 1, "stars": NaN}', JSON),
    (400, "POST", "diary/", '{"film": 1, "stars": 1e999}', JSON),
    (400, "POST", "diary/", f'{{"film": {10**30}, "stars": {10**400}}}', JSON),
    (400, "POST", "diary/", '{"film": ' + "9" * 5000 + "}", JSON),
    (400, "POST", "diary/", '{"film": 1, "tags": ["\\u0000"]}', JSON),
    (400, "POST", "imports/", "x", "multipart/form-data"),
    (400, "GET", "people/?q=%00", "", JSON),
    (400, "GET", "people/?cursor=%E2%98%85", "", JSON),
    (400, "GET", "films/?genre=%2B2AA-", "", f"{JSON}; charset=utf-7"),
    (400, "GET", "films/?" + "a=1&" * 2000, "", JSON),
]


def test_every_error_has_one_shape(api):
    for status, method, path, body, kind in CASES:
        response = api.generic(method, f"/api/v1/{path}", body, CONTENT_TYPE=kind, HTTP_ACCEPT="text/html")
        assert (response.status_code, response["Content-Type"]) == (status, JSON), (path[:30], body[:30])
        assert {"detail"} <= response.json().keys() <= {"detail", "fields"}
        assert isinstance(response.json()["detail"], str)


def test_fields_lists_the_problems_of_each(api):
    assert api.send("POST", "diary/", film="1", tags=["x" * 101]).json()["fields"] == {
        "film": ["This is the wrong type of value."],
        "tags": ["This can have 100 characters at most."],
    }


def test_what_is_deleted_during_a_request_is_not_found(api, owner, monkeypatch):
    job = start_import(owner, b"Title,Rating")
    discard(job)
    monkeypatch.setattr(ImportView, "own", lambda *_: job)
    assert api.status("POST", f"imports/{job.pk}/dates/", day_first=True) == 404


def test_a_fault_of_ours_is_logged_and_keeps_the_shape(api, monkeypatch, caplog):
    monkeypatch.setattr(account, "export_archive", None)
    api.raise_request_exception = False
    response = api.send("GET", "export/")
    assert (response.status_code, response.json()) == (500, {"detail": "The site failed."})
    assert "TypeError" in caplog.text


@pytest.fixture
def clock(monkeypatch):
    now = SimpleNamespace(seconds=900 * 1000 + 15)
    monkeypatch.setattr(rates, "time", SimpleNamespace(time=lambda: now.seconds))
    return now


def test_a_member_has_thousands_of_requests_a_minute_of_their_own(api, owner, friend, clock):
    for _ in range(2000):
        access.MEMBERS.spend(owner.pk)
    assert api.status("GET", "me/") == 200
    with pytest.raises(rates.TooOftenError):
        [access.MEMBERS.spend(owner.pk) for _ in range(1100)]
    response = api.send("GET", "me/")
    assert (response.status_code, response["Retry-After"], list(response.json())) == (429, "45", ["detail"])
    assert Api(friend).status("GET", "me/") == 200
    clock.seconds += 45
    assert api.status("GET", "me/") == 200


def test_failed_tokens_are_limited_without_shutting_members_out(api, visitor, clock, monkeypatch):
    monkeypatch.setattr(access.STRANGERS, "most", 20)
    statuses = [visitor.get("/api/v1/me/", headers={"Authorization": "Bearer no"}).status_code for _ in range(30)]
    assert (set(statuses[:20]), statuses[-1]) == ({401}, 429)
    assert (visitor.get("/api/v1/me/").status_code, api.status("GET", "me/")) == (429, 200)


def test_processes_share_a_limit_and_seldom_write(site, clock, monkeypatch):
    processes, writes, write = [rates.Rate("tries", most=1000, batch=50) for _ in range(4)], [], cache.set
    monkeypatch.setattr(cache, "set", lambda *given: writes.append(write(*given)))
    for n in range(1000):
        processes[n % 4].spend("someone")
    with pytest.raises(rates.TooOftenError):
        [processes[0].spend("someone") for _ in range(50)]
    assert len(writes) == 20


def test_password_guesses_are_limited_here_and_on_the_page(api, browser, clock):
    assert [api.status("DELETE", "me/", password="guess") for _ in range(6)] == [400] * 5 + [429]
    assert api.status("DELETE", "me/", password=PASSWORD) == 429
    assert "too many password tries" in browser.post("/settings/leave/", {"password": PASSWORD}).text
    clock.seconds += 900
    assert [api.status("DELETE", "me/", password=PASSWORD), api.status("GET", "me/")] == [204, 401]
