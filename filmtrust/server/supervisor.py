import gc
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping
from multiprocessing import current_process, get_context
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, Self

from django.db import connections

from filmtrust.core.errors import RefusedError

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
GRACE_SECONDS = 4
MOST_CRASHES = 5
"""A process that fails by itself this many times running, each within a few seconds, keeps failing."""
REST_SECONDS = 1

log = logging.getLogger(__name__)


class Supervisor:
    """Keeps processes running, in this process's group, until it is told to stop."""

    def __init__(self, targets: Mapping[str, Callable[[], None]]) -> None:
        self._targets = targets
        self._running: dict[str, tuple[BaseProcess, float]] = {}
        self._crashes = dict.fromkeys(targets, 0)
        self._stopping = False

    def __enter__(self) -> Self:
        for number in STOP_SIGNALS:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # `nohup` still works
                signal.signal(number, self._ask_to_stop)
        connections.close_all()
        gc.freeze()  # or collections would copy the memory that forks share
        for name in self._targets:
            self._start(name)
        return self

    def watch(self, until: Callable[[], bool] | None = None) -> bool:
        """Restarts any process that dies. Returns True once `until` holds, or False on being told to stop.

        A process that keeps failing ends a wait for `until`. Once the site is up, it is only restarted more slowly.
        """
        while not self._stopping and not (until and until()):
            wait([process.sentinel for process, _ in self._running.values()], timeout=0.1)
            self._restart_the_dead(may_give_up=until is not None)
        return not self._stopping

    def _ask_to_stop(self, *_: Any) -> None:
        self._stopping = True

    def _start(self, name: str) -> None:
        process = get_context("fork").Process(target=_child, args=[self._targets[name]], name=name)
        process.start()
        self._running[name] = process, time.monotonic()

    def _restart_the_dead(self, may_give_up: bool) -> None:
        for name, (process, since) in self._running.items():
            if process.exitcode is not None and not self._stopping:
                crashed = process.exitcode > 0 and time.monotonic() - since < 10
                self._crashes[name] = self._crashes[name] + 1 if crashed else 0
                if self._crashes[name] >= MOST_CRASHES:
                    if may_give_up:
                        raise RefusedError(f"The {name} keeps failing. Its errors are above.")
                    time.sleep(REST_SECONDS)
                log.warning("The %s stopped, and is being started again.", name)
                self._start(name)

    def __exit__(self, *_: object) -> None:
        deadline = time.monotonic() + GRACE_SECONDS
        for process, _since in self._running.values():
            process.terminate()
        for process, _since in self._running.values():
            process.join(max(0, deadline - time.monotonic()))
            process.kill()  # a job cut short is claimed again once its lease runs out
            process.join()


def stop_with_parent() -> None:
    """Ends this process if its parent is killed outright, so that nothing is left holding the port."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, args=[os.getppid()], daemon=True).start()


def _child(target: Callable[[], None]) -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    stop_with_parent()
    try:
        target()
    except Exception:  # multiprocessing would print its message
        log.exception("The %s failed.", current_process().name)
        sys.exit(1)
