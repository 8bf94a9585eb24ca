import threading
import time
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.db import connection, transaction
from django.utils import timezone

from filmtrust.core.errors import RefusedError
from filmtrust.jobs import celery, runner
from filmtrust.jobs.models import Job, Kind, Priority, Queue
from filmtrust.jobs.runner import finish, run_next
from filmtrust.jobs.services import enqueue

pytestmark = pytest.mark.django_db
PAST = timezone.now() - timedelta(minutes=1)


@pytest.fixture
def handler(monkeypatch):
    """Stands in for the refresh. `during` runs in the slow part, and `saved` lists the subjects saved."""

    class Handler:
        def __init__(self):
            self.saved, self.during = [], lambda: None

        def __call__(self, subject):
            self.during()
            return lambda: self.saved.append(subject)

    monkeypatch.setitem(runner._handlers, Kind.REFRESH, stand_in := Handler())
    monkeypatch.setattr(runner, "FIRST_RETRY", timedelta())
    return stand_in


def test_a_burst_collapses_and_the_most_urgent_runs_first(handler):
    enqueue(Kind.REFRESH, [1, 2, 3], Priority.DORMANT_MEMBER)
    enqueue(Kind.REFRESH, [3], Priority.OWN_CHANGE)
    enqueue(Kind.REFRESH, [2, 3], Priority.FRIENDS_CHANGE)
    finish(Job.objects.all())
    assert handler.saved == [3, 2, 1]


def test_a_request_during_a_run_gets_a_run_of_its_own(handler):
    handler.during = lambda: handler.saved or enqueue(Kind.REFRESH, [1])
    enqueue(Kind.REFRESH, [1])
    finish(Job.objects.all())
    assert handler.saved == [1, 1]


def test_a_delayed_job_waits_until_a_prompt_request_joins_it(handler):
    enqueue(Kind.REFRESH, [1], delay=timedelta(hours=1))
    assert not run_next(Job.objects.all())
    enqueue(Kind.REFRESH, [1])
    enqueue(Kind.REFRESH, [1], delay=timedelta(hours=1))
    assert run_next(Job.objects.all())


def test_a_job_goes_with_its_transaction_and_rings_only_after_commit(django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks() as rings:
        with transaction.atomic():
            enqueue(Kind.REFRESH, [1])
            transaction.set_rollback(True)
        enqueue(Kind.BUILD)
    assert [str(job) for job in Job.objects.all()] == ["build 0"]
    assert [ring.args for ring in rings] == [("site",)]


def test_a_worker_that_lost_its_lease_saves_nothing(handler):
    def be_overtaken():
        handler.during = lambda: None
        assert not run_next(Job.objects.all())
        Job.objects.update(leased_until=PAST)
        assert run_next(Job.objects.all())

    handler.during = be_overtaken
    enqueue(Kind.REFRESH, [1])
    run_next(Job.objects.all())
    assert handler.saved == [1]


def test_a_job_that_always_throws_stops_until_it_is_asked_for_again(handler):
    handler.during = lambda: 1 / 0
    enqueue(Kind.REFRESH, [1])
    with pytest.raises(RefusedError, match="ZeroDivisionError"):
        finish(Job.objects.all())
    assert Job.objects.failed().get().attempts == runner.MOST_ATTEMPTS
    handler.during = lambda: None
    enqueue(Kind.REFRESH, [1])
    finish(Job.objects.all())
    assert handler.saved == [1]


def test_a_job_that_keeps_killing_its_worker_is_given_up(handler):
    enqueue(Kind.REFRESH, [1])
    Job.objects.update(due_at=None, leased_until=PAST, attempts=runner.MOST_ATTEMPTS)
    run_next(Job.objects.all())
    assert (handler.saved, Job.objects.failed().count()) == ([], 1)


@pytest.mark.django_db(transaction=True)
def test_a_long_job_keeps_its_lease(handler, monkeypatch):
    monkeypatch.setattr(runner, "LEASE", timedelta(seconds=0.8))
    enqueue(Kind.REFRESH, [1])
    claimable = []
    handler.during = lambda: (time.sleep(1.2), claimable.append(Job.objects.claimable().exists()))
    run_next(Job.objects.all())
    assert (claimable, handler.saved) == ([False], [1])


@pytest.mark.django_db(transaction=True)
def test_workers_side_by_side_run_each_job_once(handler):
    enqueue(Kind.REFRESH, range(60))
    workers = [threading.Thread(target=lambda: (finish(Job.objects.all()), connection.close())) for _ in range(3)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert sorted(handler.saved) == list(range(60))


def test_a_broker_that_is_down_does_not_fail_the_request(monkeypatch, caplog):
    monkeypatch.setattr(celery.app, "send_task", Mock(side_effect=ConnectionRefusedError))
    celery.ring("members")
    assert "will wait" in caplog.text


def test_every_queue_has_a_worker():
    assert set(celery.QUEUES) == set(Queue.values)
