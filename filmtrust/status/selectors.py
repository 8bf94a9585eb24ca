"""What staff may know of the work and the model.

A job can show that a member has just kept a rating private or changed a level. In a club of three, so can a count that
goes from 0 to 1. So only the site's own jobs are listed, and the rest are counted roughly, once they are late.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Exists, OuterRef

from filmtrust.accounts.models import Member
from filmtrust.jobs import clock
from filmtrust.jobs.heartbeat import LONGEST_SILENCE, SCHEDULER
from filmtrust.jobs.models import Heartbeat, Job, JobQuerySet, Kind, Queue
from filmtrust.recommendations.models import Build
from filmtrust.recommendations.shape import Shape

SITES_OWN = (Kind.LOAD, Kind.EXPORT, Kind.EXPIRE, Kind.PRUNE, Kind.REVIEW, Kind.MEASURE)
"""Nothing that a member does in secret sets these off."""
NAMED_ON_FAILURE = (*SITES_OWN, Kind.BUILD, Kind.STEP, Kind.PICK, Kind.SCREEN, Kind.TIDY, Kind.INDEX)
LATE_AFTER = timedelta(minutes=1)
GRAIN = 10
DUTIES: dict[str, str] = {
    Queue.MEMBERS: "Picks and movie nights",
    Queue.SITE: "The model, catalogues and research exports",
    Queue.ERRANDS: "Imports and film data",
    SCHEDULER: "Routine upkeep",
}


@dataclass(frozen=True)
class Worker:
    """All who serve one queue, or the scheduler."""

    queue: str
    last_beat: datetime | None
    hosts: list[str]
    """Where one is alive."""

    @property
    def duties(self) -> str:
        return DUTIES[self.queue]

    @property
    def is_alive(self) -> bool:
        return bool(self.hosts)


@dataclass(frozen=True)
class Network:
    """The last build's shape, beside today's members."""

    members: int
    shape: Shape

    @property
    def reciprocity(self) -> float:
        return 100 * self.shape.returned / max(self.shape.follows, 1)

    @property
    def follows_each(self) -> float:
        return self.shape.follows / max(self.members, 1)

    @property
    def follow_nobody(self) -> int:
        return max(self.members - self.shape.following, 0)

    @property
    def alone(self) -> int:
        return max(self.members - self.shape.linked, 0)


def workers() -> list[Worker]:
    return _heard_from(Queue.values)


def scheduler() -> Worker:
    return _heard_from([SCHEDULER])[0]


def _heard_from(roles: list[str]) -> list[Worker]:
    beats, lately = list(Heartbeat.objects.order_by("host")), clock.now() - LONGEST_SILENCE
    return [
        Worker(
            role,
            max((beat.at for beat in beats if beat.role == role), default=None),
            [beat.host for beat in beats if beat.role == role and beat.at > lately],
        )
        for role in roles
    ]


def backlogs() -> dict[str, int]:
    """For each queue, how many of the unlisted jobs are late, rounded down to `GRAIN`."""
    late = Job.objects.exclude(kind__in=SITES_OWN).filter(due_at__lt=clock.now() - LATE_AFTER)
    counts = dict(late.values_list("queue").annotate(Count("pk")))
    return {queue: counts.get(queue, 0) // GRAIN * GRAIN for queue in Queue.values}


def listed_jobs() -> JobQuerySet:
    """Failures first."""
    failing = Job.objects.filter(kind__in=NAMED_ON_FAILURE).failing()
    shown = failing | Job.objects.filter(kind__in=SITES_OWN).under_way()
    return shown.annotate(is_failing=Exists(failing.filter(pk=OuterRef("pk")))).order_by("-is_failing", "pk")


def unlisted_failures() -> JobQuerySet:
    return Job.objects.exclude(kind__in=NAMED_ON_FAILURE).failing()


def unlisted_errors() -> list[str]:
    """The names of their errors, with no count, subject or time."""
    return list(unlisted_failures().order_by("error").values_list("error", flat=True).distinct()[:10])


def network(build: Build | None) -> Network:
    return Network(Member.objects.filter(is_active=True).count(), Shape(**build.network) if build else Shape())
