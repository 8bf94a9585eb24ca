import time
from typing import Any

from celery import signals

from filmtrust.jobs import heartbeat
from filmtrust.jobs.celery import QUEUES, REQUEST, WORK, app, ring
from filmtrust.jobs.models import Job, Kind, Priority
from filmtrust.jobs.runner import run_next
from filmtrust.jobs.services import enqueue

SHIFT_SECONDS = 1.0


@app.task(name=WORK)
def work(queue: str) -> None:
    """Runs a queue's jobs, most urgent first. It returns to Celery every second, so that a worker can stop."""
    deadline = time.monotonic() + SHIFT_SECONDS
    while run_next(Job.objects.filter(queue=queue)):
        if time.monotonic() > deadline:
            ring(queue)
            return


@app.task(name=REQUEST)
def request(kind: str) -> None:
    enqueue(Kind(kind), priority=Priority.LAST)


@signals.celeryd_after_setup.connect
def start_worker(**_: Any) -> None:
    heartbeat.keep_beating([queue for queue in app.amqp.queues.consume_from if queue in QUEUES])


@signals.beat_init.connect
def start_scheduler(**_: Any) -> None:
    heartbeat.keep_beating([heartbeat.SCHEDULER])
