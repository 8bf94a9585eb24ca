"""Asking for work. Call these inside the transaction that makes the change, so both are saved or neither is."""

from collections.abc import Collection
from datetime import timedelta
from functools import partial

from django.db import transaction

from filmtrust.core.bulk import insert_rows
from filmtrust.jobs import clock
from filmtrust.jobs.celery import ring
from filmtrust.jobs.models import Job, JobQuerySet, Kind, Priority, Queue

_MERGE = """(kind, subject) DO UPDATE SET
    priority = CASE WHEN old.priority < excluded.priority THEN old.priority ELSE excluded.priority END,
    due_at = CASE WHEN old.due_at < excluded.due_at THEN old.due_at ELSE excluded.due_at END"""


def enqueue(
    kind: Kind, subjects: Collection[int] = (0,), priority: Priority = Priority.FIRST, delay: timedelta = timedelta()
) -> None:
    """A request joins one that is waiting. If the work is running, or resting after a failure, it runs again."""
    if not subjects:
        return
    common = {
        "kind": kind.value,
        "queue": kind.queue.value,
        "priority": priority.value,
        "due_at": clock.now() + delay,
        "attempts": 0,
        "error": "",
    }
    insert_rows(Job, ["subject"], zip(sorted(set(subjects))), common=common, on_conflict=_MERGE)
    if not delay:
        transaction.on_commit(partial(ring, kind.queue.value))


def retry(jobs: JobQuerySet) -> None:
    """Gives those of them that are failing a fresh start."""
    jobs.failing().update(due_at=clock.now(), attempts=0, error="")
    for queue in Queue.values:
        transaction.on_commit(partial(ring, queue))


def announce_change(*members: int, shared: bool) -> None:
    """These members changed something that predictions read. It is `shared` if other members' predictions do."""
    if shared:
        enqueue(Kind.SPREAD, members)
    enqueue(Kind.REFRESH, members, Priority.OWN_CHANGE)


def announce_visibility(member: int) -> None:
    """Who may see this member has changed. That has to reach everyone, so the next build does not wait."""
    enqueue(Kind.SPREAD, [member])
    enqueue(Kind.BUILD)  # before the refresh, which is the order in which workers lock these rows
    announce_change(member, shared=False)
