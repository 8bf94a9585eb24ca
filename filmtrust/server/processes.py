"""The four processes of a site. Each is an ordinary gunicorn or Celery, given its options in code."""

import os
import socket
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from celery.exceptions import SecurityWarning
from django.conf import settings
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication
from kombu import Queue as BrokerQueue

from filmtrust.jobs.celery import QUEUES, app


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, listener: socket.socket) -> None:
        self._options = {
            "bind": f"fd://{os.dup(listener.fileno())}",
            "workers": min(os.cpu_count() or 1, 4),
            "threads": 4,
            "preload_app": True,
            "graceful_timeout": 3,
            "control_socket_disable": True,
            "loglevel": "warning",
            "proc_name": "filmtrust",
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from filmtrust.wsgi import application

        return application


def site_processes(listener: socket.socket) -> dict[str, Callable[[], None]]:
    """What to run, by name. Whatever is loaded here, before they fork, is shared between them."""
    get_resolver().check()
    if not settings.REDIS_URL:
        with app.connection_for_write() as broker:  # made once, so that the others do not race to
            for queue in QUEUES:
                BrokerQueue(queue).declare(channel=broker.default_channel)
    workers = {f"{queue} worker": partial(_worker, queue) for queue in QUEUES}
    return {"web server": partial(_web_server, listener), "scheduler": _scheduler, **workers}


def _web_server(listener: socket.socket) -> None:
    WebServer(listener).run()


def _worker(queue: str) -> None:
    warnings.simplefilter("ignore", SecurityWarning)  # about running as root, which `serve` says once
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", "--pool=solo", f"--queues={queue}", f"--hostname={queue}@%h", *alone])


def _scheduler() -> None:
    app.start(["--quiet", "beat"])
