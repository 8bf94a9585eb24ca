"""What a worker does when the broker rings, and what it does by itself in case the broker never will."""

import threading
from collections.abc import Collection
from functools import partial
from typing import Any

from celery import signals
from django.db import close_old_connections

from filmtrust.core.prepared import fetch
from filmtrust.jobs import clock, heartbeat
from filmtrust.jobs.celery import QUEUES, REQUEST, WORK, app, ring
from filmtrust.jobs.hands import extra_hands
from filmtrust.jobs.models import Job, Kind, Priority, Queue
from filmtrust.jobs.runner import WorkerDiedError, run_next, see_through
from filmtrust.jobs.services import enqueue
from filmtrust.jobs.threads import repeat, surviving

SWEEP_SECONDS = 1
SHARED_KINDS = (Kind.STEP, Kind.PICK)
FEWEST_TO_SHARE = 4

_busy = threading.Lock()
_stopping = threading.Event()
signals.task_prerun.connect(close_old_connections)  # the database may have restarted since the last


@app.task(name=WORK)
def work(queue: str) -> None:
    with _busy, surviving():
        _drain([queue])


@app.task(name=REQUEST)
def request(kind: str) -> None:
    with surviving():
        enqueue(Kind(kind), priority=Priority.LAST)


def _sweep(queues: Collection[str]) -> None:
    """Finds what no message announced: delayed jobs, retries, expired leases, and everything if the broker is down."""
    with _busy:
        _drain(queues)


def _drain(queues: Collection[str]) -> None:
    """Runs jobs, most urgent first, until none is due or the worker is told to stop."""
    close_old_connections()
    while not _stopping.is_set() and (waiting := _waiting(tuple(queues))):
        jobs = Job.objects.filter(queue__in=queues)
        if sum(kind in SHARED_KINDS for kind in waiting) >= FEWEST_TO_SHARE:
            ring(Queue.SITE)  # for another worker, who rings for a third
            with extra_hands(*SHARED_KINDS):
                see_through(jobs, jobs.filter(kind__in=SHARED_KINDS), _stopping)
        elif not run_next(jobs):
            return


def _waiting(queues: tuple[str, ...]) -> list[str]:
    """The kinds of a few jobs that are due."""
    now = clock.now()
    return fetch(lambda: Job.objects.filter(queue__in=queues).claimable(now).values_list("kind", flat=True)[:8])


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
