"""Claims jobs and runs them, in a worker or in a command."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta

from django.db import Error, connection, transaction
from django.dispatch import Signal

from filmtrust.core.errors import RefusedError
from filmtrust.core.outages import OUTAGES, complain
from filmtrust.jobs import clock, leases
from filmtrust.jobs.models import QUICK_ATTEMPTS, Job, JobQuerySet, Kind

FIRST_RETRY = timedelta(seconds=1)
MOST_DOUBLINGS = 12
"""So the longest rest is 68 minutes."""

Save = Callable[[], None]
Handler = Callable[[int], Save]
"""Does the slow part of a job for a subject, outside any transaction, and returns the step that saves the result."""

job_started = Signal()
_handlers: dict[str, Handler] = {}
log = logging.getLogger(__name__)


class WorkerDiedError(Exception):
    """A job may be what keeps killing its worker, as by running out of memory."""


def handle(kind: Kind, handler: Handler) -> None:
    _handlers[kind] = handler


def run_next(jobs: JobQuerySet) -> bool:
    """Runs the most urgent of `jobs` that is due. Returns whether there was one."""
    job = leases.claim(jobs)
    if job is None:
        return False
    try:
        if job.leased_until and job.attempts > QUICK_ATTEMPTS:
            raise WorkerDiedError
        job_started.send(Job)
        with leases.renewing(job):
            save = _handlers[job.kind](job.subject)
        with transaction.atomic():
            # A worker that lost its lease saves nothing, so a slow run cannot overwrite a newer one.
            if leases.lock_if_held(job):
                save()
                if not leases.held(job).filter(due_at=None).delete()[0]:
                    leases.held(job).update(lease=None, leased_until=None, attempts=0, error="")
    except Exception as error:
        _put_off(job, error)
    return True


def finish(
    jobs: JobQuerySet, progress: Callable[[], object] = lambda: None, until: Callable[[], bool] = lambda: False
) -> None:
    """Runs `jobs` here, sharing them with any worker, and returns when none is left or `until` holds."""
    while not until():
        if run_next(jobs):
            progress()
        elif jobs.under_way().exists():
            time.sleep(0.1)
        elif failed := jobs.failing().first():
            raise RefusedError(f"The job “{failed.get_kind_display()}” failed with {failed.error}.")
        else:
            return


def see_through(jobs: JobQuerySet, awaited: JobQuerySet, stop: threading.Event) -> None:
    """Runs `jobs` for as long as any of the `awaited` is under way, here or elsewhere, as it may lead to more."""
    while not stop.is_set() and awaited.under_way().exists():
        if not run_next(jobs):
            stop.wait(0.05)


def _put_off(job: Job, error: Exception) -> None:
    """Each rest is twice the last. In an outage they stop at 16 s, so that the work is done soon after it ends."""
    is_outage = isinstance(error, OUTAGES)
    if is_outage and job.attempts != 2:  # one traceback is enough, and a passing fault needs none
        complain(f"The database or disk, for the job “{job.kind}”,", error)
    else:
        log.error("The job %s failed on attempt %d", job, job.attempts, exc_info=error)
    if isinstance(error, Error) and not connection.in_atomic_block:
        connection.close()
    attempts = min(job.attempts, QUICK_ATTEMPTS if is_outage else MOST_DOUBLINGS + 1)
    due_at = clock.now() + FIRST_RETRY * 2 ** (attempts - 1)
    leases.held(job).update(lease=None, leased_until=None, due_at=due_at, attempts=attempts, error=type(error).__name__)
