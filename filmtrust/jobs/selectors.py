from django.db.models import Q

from filmtrust.core.prepared import fetch
from filmtrust.jobs import clock
from filmtrust.jobs.models import Job, Kind, Priority


def is_under_way(*kinds: Kind, subject: int | None = None, priority: Priority | None = None) -> bool:
    now = clock.now()
    return bool(
        fetch(
            lambda: (
                Job.objects.under_way(now)
                .filter(Q() if subject is None else Q(subject=subject), kind__in=kinds)
                .filter(Q() if priority is None else Q(priority=priority))
                .values("pk")[:1]
            )
        )
    )
