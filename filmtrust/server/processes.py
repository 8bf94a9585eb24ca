"""The processes of a site. Each is an ordinary granian or Celery, given its options in code."""

import os
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from celery.exceptions import SecurityWarning
from django.conf import settings
from django.urls import get_resolver
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels
from kombu import Queue as BrokerQueue

from filmtrust.jobs.celery import QUEUES, app
from filmtrust.server.supervisor import stop_with_parent
from filmtrust.wsgi import application


def site_processes(host: str, port: int) -> dict[str, Callable[[], None]]:
    """What to run, by name. Each is forked from this process, but granian spawns its own workers afresh."""
    get_resolver().check()
    if not settings.REDIS_URL:
        with app.connection_for_write() as broker:  # made once, so that the others do not race to
            for queue in QUEUES:
                BrokerQueue(queue).declare(channel=broker.default_channel)
    workers = {f"{queue} worker": partial(_worker, queue) for queue in QUEUES}
    return {"web server": partial(_web_server, host, port), "scheduler": _scheduler, **workers}


def _web_server(host: str, port: int) -> None:
    Granian(
        "filmtrust.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=min(os.cpu_count() or 1, 4),
        blocking_threads=4,
        websockets=False,
        workers_kill_timeout=2,
        log_level=LogLevels.error,
        process_name="granian filmtrust",
    ).serve(target_loader=_load_site, wrap_loader=False)


def _load_site() -> Any:
    stop_with_parent()
    return application


def _worker(queue: str) -> None:
    warnings.simplefilter("ignore", SecurityWarning)  # about running as root, which `serve` says once
    with Path(os.devnull).open("w") as nowhere:  # Celery prints shutdown banners here. Logs go to standard error
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", "--pool=solo", f"--queues={queue}", f"--hostname={queue}@%h", *alone])


def _scheduler() -> None:
    app.start(["--quiet", "beat"])
