"""The Celery app: `celery -A filmtrust.jobs.celery worker -Q members`."""

import logging
import os
from datetime import UTC, datetime
from typing import Any

from celery import Celery, signals
from django.conf import settings
from kombu.transport import TRANSPORT_ALIASES

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "filmtrust.settings")
TRANSPORT_ALIASES["embedded"] = "filmtrust.jobs.transport:Transport"

WORK = "filmtrust.work"
QUEUES = ("members", "site", "errands")
SWEEP_SECONDS = 5
REQUEST = "filmtrust.request"
ROUTINE_SECONDS = {"details": 60, "expire": 3600}
"""The kinds of job that are asked for at start, and then on a timer."""
MEASURE_SECONDS = 600
"""How often to see if accuracy is due to be measured. That is slow, so it is not done at start."""

log = logging.getLogger(__name__)
app = Celery("filmtrust", include=["filmtrust.jobs.tasks"])
app.conf.update(
    broker_url=settings.BROKER_URL,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={"max_retries": 0, "socket_connect_timeout": 1},
    task_default_queue=QUEUES[0],
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    beat_scheduler="celery.beat:Scheduler",
    # The sweep finds what no message announced: delayed jobs, retries, expired leases and lost messages.
    beat_schedule={
        f"sweep {queue}": {
            "task": WORK,
            "args": [queue],
            "schedule": SWEEP_SECONDS,
            "options": {"queue": queue},
        }
        for queue in QUEUES
    }
    | {
        f"routine {kind}": {
            "task": REQUEST,
            "args": [kind],
            "schedule": seconds,
            "last_run_at": datetime.fromtimestamp(0, UTC),
            "options": {"queue": "errands"},
        }
        for kind, seconds in ROUTINE_SECONDS.items()
    }
    | {"review": {"task": REQUEST, "args": ["review"], "schedule": MEASURE_SECONDS, "options": {"queue": "errands"}}},
)


def ring(queue: str) -> None:
    """Wakes a worker. If the broker is down, the job is still in the database for the next sweep."""
    try:
        app.send_task(WORK, [queue], queue=queue)
    except Exception as error:
        log.warning("The broker did not take a message (%s). The work will wait for it.", type(error).__name__)


@signals.worker_ready.connect
def sweep_at_start(**_: Any) -> None:
    for queue in QUEUES:
        ring(queue)


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone when this signal has a receiver."""
