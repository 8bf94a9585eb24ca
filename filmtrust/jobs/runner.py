"""Claims jobs and runs them, in a worker or in a command."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.utils import timezone

from filmtrust.core.errors import RefusedError
from filmtrust.jobs.models import Job, JobQuerySet, Kind

LEASE = timedelta(seconds=20)
MOST_ATTEMPTS = 5
FIRST_RETRY = timedelta(seconds=1)

Save = Callable[[], None]
Handler = Callable[[int], Save]
"""Does the slow part of a job for a subject, outside any transaction, and returns the step that saves the result."""

_handlers: dict[str, Handler] = {}
log = logging.getLogger(__name__)


def handle(kind: Kind, handler: Handler) -> None:
    _handlers[kind] = handler


def run_next(jobs: JobQuerySet) -> bool:
    """Runs the most urgent of `jobs` that is due. Returns whether there was one."""
    job = _claim(jobs)
    if job is None:
        return False
    held = Job.objects.filter(pk=job.pk, lease=job.lease)
    try:
        if job.attempts > MOST_ATTEMPTS:
            raise RuntimeError("The worker died each time it ran this job.")
        with _renewing(held):
            save = _handlers[job.kind](job.subject)
        with transaction.atomic():
            # A worker that lost its lease saves nothing, so a slow run cannot overwrite a newer one.
            if held.select_for_update().exists():
                save()
                if not held.filter(due_at=None).delete()[0]:
                    held.update(lease=None, leased_until=None, attempts=0, error="")
    except Exception as error:
        log.exception("The job %s failed on attempt %d", job, job.attempts)
        if job.attempts < MOST_ATTEMPTS:
            held.filter(due_at=None).update(due_at=timezone.now() + FIRST_RETRY * 2 ** (job.attempts - 1))
        held.update(lease=None, leased_until=None, error=type(error).__name__)
    return True


def finish(jobs: JobQuerySet, progress: Callable[[], object] = lambda: None) -> None:
    """Runs `jobs` here, sharing them with any worker, and returns when none is left."""
    while True:
        if run_next(jobs):
            progress()
        elif jobs.under_way().exists():
            time.sleep(0.1)
        elif failed := jobs.failed().first():
            raise RefusedError(f"The job “{failed.get_kind_display()}” failed with {failed.error}.")
        else:
            return


def _claim(jobs: JobQuerySet) -> Job | None:
    while job := jobs.claimable().order_by("priority", "due_at").first():
        job.lease = uuid.uuid4()
        job.attempts += 1
        claim = {"lease": job.lease, "leased_until": timezone.now() + LEASE, "attempts": F("attempts") + 1}
        if Job.objects.claimable().filter(pk=job.pk).update(due_at=None, **claim):
            return job
    return None


@contextmanager
def _renewing(held: JobQuerySet) -> Iterator[None]:
    """Keeps the lease alive for as long as this process is."""
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE.total_seconds() / 4):
            with suppress(DatabaseError):
                held.update(leased_until=timezone.now() + LEASE)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()
