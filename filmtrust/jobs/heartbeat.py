"""Workers and the scheduler show that they are alive by a row for each role and host.

The beat has a thread of its own, so it goes on through a long job, and its timing says nothing about the work.
"""

import socket
import threading
from collections.abc import Collection
from datetime import timedelta

from django.db.models import Max

from filmtrust.jobs import clock
from filmtrust.jobs.models import Heartbeat
from filmtrust.jobs.threads import repeat

SCHEDULER = "scheduler"
"""The other roles are the queues."""
INTERVAL = timedelta(seconds=5)
LONGEST_SILENCE = 4 * INTERVAL
FORGOTTEN_AFTER = timedelta(days=1)


def beat(roles: Collection[str]) -> None:
    now, host = clock.now(), socket.gethostname()
    beats = [Heartbeat(role=role, host=host, at=now) for role in sorted(roles)]
    Heartbeat.objects.bulk_create(beats, update_conflicts=True, unique_fields=["role", "host"], update_fields=["at"])


def keep_beating(roles: Collection[str]) -> threading.Event:
    """Beats until this process ends, or the event is set."""
    return repeat(lambda: beat(roles), INTERVAL.total_seconds())


def has_beaten_lately(role: str) -> bool:
    """Whether a queue's worker, or the scheduler, is alive on this host."""
    return Heartbeat.objects.filter(role=role, host=socket.gethostname(), at__gt=clock.now() - LONGEST_SILENCE).exists()


def forget_old_hosts() -> None:
    """Each new container is a new host. A role's last beat is kept, however old."""
    latest = Heartbeat.objects.values("role").annotate(last=Max("at")).values("last")
    Heartbeat.objects.filter(at__lt=clock.now() - FORGOTTEN_AFTER).exclude(at__in=latest).delete()
