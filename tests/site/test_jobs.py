import errno
import math
import threading
import time
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from filmtrust.core.errors import RefusedError
from filmtrust.core.outages import Breaker
from filmtrust.jobs import celery, leases, runner
from filmtrust.jobs.models import QUICK_ATTEMPTS, Job, Kind, Priority, Queue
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


def rests(count):
    """The seconds for which the only job is put off, after each of its next tries."""
    for _ in range(count):
        Job.objects.update(due_at=PAST)
        assert run_next(Job.objects.all())
        yield math.ceil((Job.objects.get().due_at - timezone.now()).total_seconds())


def test_a_job_that_always_throws_rests_longer_and_longer_unless_it_is_asked_for(handler):
    handler.during = lambda: 1 / 0
    enqueue(Kind.REFRESH, [1])
    assert list(rests(15)) == [2**n for n in range(13)] + [4096] * 2
    with pytest.raises(RefusedError, match="ZeroDivisionError"):
        finish(Job.objects.all())
    enqueue(Kind.REFRESH, [1])
    assert (Job.objects.failed().count(), Job.objects.failing().count()) == (0, 1)
    handler.during = lambda: None
    finish(Job.objects.all())
    assert handler.saved == [1]


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), OperationalError()])
def test_however_long_an_outage_lasts_the_next_try_is_soon(handler, error, caplog):
    handler.during = Mock(side_effect=error)
    enqueue(Kind.REFRESH, [1])
    assert list(rests(20)) == [1, 2, 4, 8] + [16] * 16
    assert (Job.objects.failed().count(), caplog.text.count("Traceback")) == (1, 1)


def test_a_job_that_keeps_killing_its_worker_rests_too(handler):
    enqueue(Kind.REFRESH, [1])
    Job.objects.update(due_at=None, leased_until=PAST, attempts=QUICK_ATTEMPTS)
    run_next(Job.objects.all())
    assert (handler.saved, Job.objects.failed().get().error) == ([], "WorkerDiedError")
    Job.objects.update(due_at=PAST)
    finish(Job.objects.all())
    assert handler.saved == [1]


def test_a_machine_whose_clock_is_fast_takes_nobodys_lease(handler, monkeypatch):
    if connection.vendor == "sqlite":
        pytest.skip("An embedded site has one clock.")
    enqueue(Kind.REFRESH, [1])
    assert leases.claim(Job.objects.all())
    monkeypatch.setattr(timezone, "now", Mock(return_value=timezone.now() + timedelta(hours=1)))
    enqueue(Kind.REFRESH, [2])
    assert Job.objects.get(subject=2).due_at < PAST + timedelta(minutes=59)
    assert [job.subject for job in Job.objects.claimable()] == [2]


@pytest.mark.django_db(transaction=True)
def test_a_long_job_keeps_its_lease(handler, monkeypatch):
    monkeypatch.setattr(leases, "LEASE", timedelta(seconds=1))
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


def test_a_broker_that_is_down_fails_no_request_and_is_left_alone(monkeypatch):
    monkeypatch.setattr(celery, "_broker", Breaker("The broker", seconds=10))
    monkeypatch.setattr(celery.app, "send_task", send := Mock(side_effect=ConnectionRefusedError))
    celery.ring("members")
    celery.ring("site")
    assert send.call_count == 1


def test_every_queue_has_a_worker():
    assert set(celery.QUEUES) == set(Queue.values)
