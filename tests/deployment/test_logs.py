import io
import logging
import secrets

import pytest
from celery.app.trace import build_tracer

from filmtrust.jobs import runner
from filmtrust.jobs.celery import app
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.services import enqueue

SECRET = secrets.token_hex(8)


@pytest.fixture
def written():
    """What the site's own handler writes."""
    [handler] = [handler for handler in logging.getLogger().handlers if handler.name == "stderr"]
    stream = io.StringIO()
    before = handler.setStream(stream)
    yield stream.getvalue
    handler.setStream(before)
    assert SECRET not in stream.getvalue()


def fail(*_):
    try:
        int(SECRET + "!")
    except ValueError as error:
        raise KeyError(SECRET) from error


def test_a_failed_job_is_logged_with_its_causes_but_not_their_data(db, monkeypatch, written):
    monkeypatch.setitem(runner._handlers, Kind.TIDY, fail)
    enqueue(Kind.TIDY)
    runner.run_next(Job.objects.filter(kind=Kind.TIDY))
    assert all(part in written() for part in ("in fail", "ValueError", "KeyError"))


def test_celery_does_not_quote_a_failed_task(db, written):
    task = app.task(name="failing", shared=False, lazy=False)(fail)
    build_tracer(task.name, task, app=app)("id", [], {}, {})
    assert "raised unexpected: KeyError" in written()


def test_a_failed_request_is_named_by_its_route(db, client, monkeypatch, written):
    monkeypatch.setattr("filmtrust.pages.joining.open_invitations", fail)
    client.raise_request_exception = False
    client.get(f"/join/{SECRET}/?code={SECRET}")
    assert "GET /join/<slug:token>/ gave 500" in written()


def test_a_library_cannot_quote_a_password_or_an_error(written):
    logging.getLogger("kombu").error("Cannot connect to %s: %s", f"redis://me:{SECRET}@host/0", ValueError(SECRET))
    assert "Cannot connect to redis://…@host/0: ValueError" in written()


def test_the_systems_own_words_are_kept(written):
    logging.getLogger("filmtrust").error("Failed: %s", OSError(28, "No space left on device", SECRET))
    assert "OSError: No space left on device" in written()
