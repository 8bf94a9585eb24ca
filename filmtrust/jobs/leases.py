"""A job belongs to one worker at a time, for as long as that worker's process is alive."""

import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import timedelta
from functools import cache

from django.db import connection, transaction

from filmtrust.jobs import clock
from filmtrust.jobs.models import Job, JobQuerySet
from filmtrust.jobs.threads import repeat

LEASE = timedelta(seconds=20)
LOOK_SECONDS = 0.25
LONGEST_STALL = "30s"
"""After this long with no statement in a save, PostgreSQL takes its worker for dead and frees the locks."""


@dataclass(eq=False)
class _Run:
    job: Job
    renewed_at: float


_runs: set[_Run] = set()


def claim(jobs: JobQuerySet) -> Job | None:
    """The most urgent of `jobs` that is due. Its `leased_until` is left as found: set, if its last worker died."""
    while True:
        # PostgreSQL passes over rows that others are busy with. SQLite would lock the whole database just to look.
        with transaction.atomic() if connection.features.has_select_for_update else nullcontext():
            now = clock.now()
            job = jobs.claimable(now).select_for_update(skip_locked=True).order_by("priority", "due_at").first()
            if job is None:
                return None
            job.lease, job.attempts = uuid.uuid4(), job.attempts + 1
            unclaimed = Job.objects.claimable(now).filter(pk=job.pk)
            if unclaimed.update(due_at=None, lease=job.lease, leased_until=now + LEASE, attempts=job.attempts):
                return job


def held(job: Job) -> JobQuerySet:
    """The job's row, unless another worker has taken it over."""
    return Job.objects.filter(pk=job.pk, lease=job.lease)


def lock_if_held(job: Job) -> bool:
    """Nobody can then take the job over until the transaction ends."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SET LOCAL idle_in_transaction_session_timeout = '{LONGEST_STALL}'")
    return held(job).select_for_update().exists()


@contextmanager
def renewing(job: Job) -> Iterator[None]:
    _start_renewer(os.getpid())
    _runs.add(run := _Run(job, time.monotonic()))
    try:
        yield
    finally:
        _runs.discard(run)


@cache
def _start_renewer(process: int) -> None:
    """One thread serves all of a process's jobs."""
    repeat(_renew, LOOK_SECONDS)


def _renew() -> None:
    for run in _runs.copy():
        if time.monotonic() - run.renewed_at > LEASE.total_seconds() / 4:
            held(run.job).update(leased_until=clock.now() + LEASE)
            run.renewed_at = time.monotonic()
            connection.close()  # most jobs end before a renewal, so it would lie idle


os.register_at_fork(after_in_child=_runs.clear)
