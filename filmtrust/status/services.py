from filmtrust.jobs.models import Kind, Priority
from filmtrust.jobs.services import enqueue


def request_measurement() -> None:
    enqueue(Kind.MEASURE, priority=Priority.LAST)
