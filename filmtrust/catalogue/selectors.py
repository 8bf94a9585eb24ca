from django.db.models import QuerySet

from filmtrust.catalogue.models import Load
from filmtrust.jobs.models import Job, Kind


def unfinished_loads() -> QuerySet[Load]:
    return Load.objects.filter(pk__in=Job.objects.under_way().filter(kind=Kind.LOAD).values("subject"))


def recent_loads(count: int) -> list[Load]:
    """Newest first. One whose job has been given up shows as failed."""
    loads = list(Load.objects.order_by("-pk")[:count])
    errors = dict(Job.objects.failed().filter(kind=Kind.LOAD).values_list("subject", "error"))
    for load in loads:
        if load.pk in errors:
            load.status, load.message = Load.Status.FAILED, f"It stopped with {errors[load.pk]}. The log says more."
    return loads
