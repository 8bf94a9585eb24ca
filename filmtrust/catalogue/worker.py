import time

from filmtrust.catalogue.loading import load_catalogue
from filmtrust.catalogue.models import Load
from filmtrust.core.errors import RefusedError
from filmtrust.jobs.runner import Save

REPORT_SECONDS = 0.5


def run_load(load_id: int) -> Save:
    load = Load.objects.get(pk=load_id)
    due = 0.0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + REPORT_SECONDS
            Load.objects.filter(pk=load_id).update(
                status=Load.Status.RUNNING, message=stage, percent=100 * done // max(total, 1)
            )

    try:
        load.message = str(load_catalogue(load.source, background=load.background, progress=report))
        load.status = Load.Status.DONE
    except RefusedError as error:
        load.status, load.message = Load.Status.FAILED, str(error)
    return load.save
