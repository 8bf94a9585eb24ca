"""What a worker does when the broker rings, and what it does by itself in case the broker never will."""

import threading
from collections.abc import Collection
from functools import partial
from typing import Any

from celery import signals
from django.db import close_old_connections

from filmtrust.jobs import clock, heartbeat
from filmtrust.jobs.celery import QUEUES, REQUEST, WORK, app, ring
from filmtrust.jobs.models import Job, Kind, Priority
from filmtrust.jobs.runner import WorkerDiedError, run_next
from filmtrust.jobs.services import enqueue
from filmtrust.jobs.threads import repeat, surviving

SWEEP_SECONDS = 1

_busy = threading.Lock()
_stopping = threading.Event()


@app.task(name=WORK)
def work(queue: str) -> None:
    with _busy, surviving():
        _drain([queue])


@app.task(name=REQUEST)
def request(kind: str) -> None:
    with surviving():
        close_old_connections()
        enqueue(Kind(kind), priority=Priority.LAST)


def _sweep(queues: Collection[str]) -> None:
    """Finds what no message announced: delayed jobs, retries, expired leases, and everything if the broker is down."""
    with _busy:
        _drain(queues)


def _drain(queues: Collection[str]) -> None:
    """Runs jobs, most urgent first, until none is due or the worker is told to stop."""
    close_old_connections()
    jobs = Job.objects.filter(queue__in=queues)
    waiting = list(jobs.claimable().values_list("queue", flat=True)[:3])
    if len(waiting) > 2:
        ring(waiting[0])  # for another worker, who rings for a third
    while waiting and not _stopping.is_set() and run_next(jobs):
        pass


@signals.celeryd_after_setup.connect
def start_worker(**_: Any) -> None:
    queues = [queue for queue in app.amqp.queues.consume_from if queue in QUEUES]
    heartbeat.keep_beating(queues)
    with surviving():
        heartbeat.forget_old_hosts()
        # A restart may have brought the cure, unless it is the job that caused the restart.
        Job.objects.filter(queue__in=queues).failed().exclude(error=WorkerDiedError.__name__).update(due_at=clock.now())
    repeat(partial(_sweep, queues), SWEEP_SECONDS)


@signals.worker_shutting_down.connect
def take_no_more_jobs(**_: Any) -> None:
    _stopping.set()


@signals.worker_shutdown.connect
def let_the_sweep_finish(**_: Any) -> None:
    _stopping.set()
    with _busy:
        pass


@signals.beat_init.connect
def start_scheduler(**_: Any) -> None:
    heartbeat.keep_beating([heartbeat.SCHEDULER])
