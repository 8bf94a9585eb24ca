"""The Celery app: `celery -A filmtrust.jobs.celery worker -Q members`."""

import os
from datetime import UTC, datetime
from typing import Any

from celery import Celery, signals
from django.conf import settings
from kombu.transport import TRANSPORT_ALIASES

from filmtrust.core.outages import Breaker

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "filmtrust.settings")
TRANSPORT_ALIASES["embedded"] = "filmtrust.jobs.transport:Transport"

WORK = "filmtrust.work"
QUEUES = ("members", "site", "errands")
REQUEST = "filmtrust.request"
ROUTINE_SECONDS = {"details": 60, "expire": 3600, "prune": 3600}
"""The kinds of job that are asked for at start, and then on a timer."""
MEASURE_SECONDS = 600
"""How often to see if accuracy is due to be measured. That is slow, so it is not done at start."""

_broker = Breaker("The broker", seconds=10)
app = Celery("filmtrust", include=["filmtrust.jobs.tasks"])
app.conf.update(
    broker_url=settings.BROKER_URL,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1},
    task_default_queue=QUEUES[0],
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # it applies to no task here, but Celery warns if unset
    CELERY_DB_REUSE_MAX=1000,  # or each message opens a connection to the database
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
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
    if not _broker.is_resting:
        with _broker.catching(Exception):
            app.send_task(WORK, [queue], queue=queue)


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone when this signal has a receiver."""
