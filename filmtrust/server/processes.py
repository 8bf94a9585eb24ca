"""The processes of a site. Each is an ordinary granian or Celery, given its options in code."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from celery.exceptions import SecurityWarning
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server.mp import WorkerProcess

from filmtrust.core.logs import log_uncaught_errors
from filmtrust.jobs.celery import QUEUES, app
from filmtrust.server.supervisor import stop_with_parent
from filmtrust.wsgi import application

Processes = dict[str, Callable[[], None]]
"""What to run, by name. Each is forked from this process, so that they share most of their memory."""


def web_server(host: str, port: int) -> Processes:
    return {"web server": partial(_web_server, host, port)}


def workers(queues: Iterable[str] = QUEUES) -> Processes:
    _load_celery()
    return {f"{queue} worker": partial(_worker, queue) for queue in queues}


def scheduler() -> Processes:
    return {"scheduler": _scheduler}


def _load_celery() -> None:
    """What each of Celery's processes would load or check for itself, so that they share it."""
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    for module in ("apps.beat", "apps.worker", "bin.celery", "concurrency.solo", "worker.consumer", "worker.strategy"):
        import_module(f"celery.{module}")
    import_module("filmtrust.jobs.tasks")


def _web_server(host: str, port: int) -> None:
    WorkerProcess._spawn_method = "fork"  # spawning would load the site again in each, at 130 MB apiece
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
    log_uncaught_errors()
    return application


def _worker(queue: str) -> None:
    warnings.simplefilter("ignore", SecurityWarning)  # about running as root, which `serve` says once
    with Path(os.devnull).open("w") as nowhere:  # Celery prints shutdown banners here. Logs go to standard error
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", "--pool=solo", f"--queues={queue}", f"--hostname={queue}@%h", *alone])


def _scheduler() -> None:
    app.start(["--quiet", "beat"])
