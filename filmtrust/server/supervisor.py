import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from multiprocessing import get_context
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any

from django.db import connections

from filmtrust.core.errors import RefusedError

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
GRACE_SECONDS = 4
MOST_CRASHES = 5
"""A process that fails by itself this many times running, each within a few seconds, is not started again."""

log = logging.getLogger(__name__)


class Supervisor:
    """Keeps processes running, in this process's group, until it is told to stop."""

    def __init__(self, targets: Mapping[str, Callable[[], None]]) -> None:
        self._targets = targets
        self._running: dict[str, tuple[BaseProcess, float]] = {}
        self._crashes = dict.fromkeys(targets, 0)
        self._stopping = False

    def run(self, started: Callable[[], None]) -> None:
        for number in STOP_SIGNALS:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # `nohup` still works
                signal.signal(number, self._ask_to_stop)
        connections.close_all()
        try:
            for name in self._targets:
                self._start(name)
            started()
            while not self._stopping:
                wait([process.sentinel for process, _ in self._running.values()], timeout=0.25)
                self._restart_the_dead()
        finally:
            self._stop()

    def _ask_to_stop(self, *_: Any) -> None:
        self._stopping = True

    def _start(self, name: str) -> None:
        process = get_context("fork").Process(target=_child, args=[self._targets[name], os.getpid()], name=name)
        process.start()
        self._running[name] = process, time.monotonic()

    def _restart_the_dead(self) -> None:
        for name, (process, since) in self._running.items():
            if process.exitcode is not None and not self._stopping:
                crashed = process.exitcode > 0 and time.monotonic() - since < 10
                self._crashes[name] = self._crashes[name] + 1 if crashed else 0
                if self._crashes[name] >= MOST_CRASHES:
                    raise RefusedError(f"The {name} keeps failing. Its errors are above.")
                log.warning("The %s stopped, and is being started again.", name)
                self._start(name)

    def _stop(self) -> None:
        deadline = time.monotonic() + GRACE_SECONDS
        for process, _ in self._running.values():
            process.terminate()
        for process, _ in self._running.values():
            process.join(max(0, deadline - time.monotonic()))
            process.kill()  # a job cut short is claimed again once its lease runs out
            process.join()


def _child(target: Callable[[], None], supervisor: int) -> None:
    def follow_supervisor() -> None:
        while os.getppid() == supervisor:
            time.sleep(1)
        os.kill(os.getpid(), signal.SIGTERM)

    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=follow_supervisor, daemon=True).start()
    target()
