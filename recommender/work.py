"""Runs blocks of work on every core, with a progress bar on a terminal."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import local
from typing import TypeVar

import numpy  # noqa: F401  (loads the BLAS for the controller to find)
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

Task = TypeVar("Task")
Result = TypeVar("Result")

CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)
_thread = local()
_blas = ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """On small matrices, more threads gain nothing, and they spin while they wait for a busy core."""
    with _blas.limit(limits=1):
        yield


def progress(steps: Iterable[Task], label: str, total: int | None = None) -> Iterable[Task]:
    """Shows a bar on standard error, if that is a terminal and the work takes over a second."""
    return tqdm(steps, label, total, leave=False, delay=1, disable=True if vars(_thread) or not label else None)


def in_parallel(work: Callable[[Task], Result], tasks: Iterable[Task], label: str = "") -> list[Result]:
    """`work` on each task, in threads: numpy and scipy release the interpreter's lock. A nested call runs in turn."""
    tasks = list(tasks)
    if len(tasks) < 2 or vars(_thread):
        return [work(task) for task in tasks]
    pool = ThreadPoolExecutor(CORES, initializer=setattr, initargs=(_thread, "is_worker", True))
    with one_blas_thread():
        try:
            return list(progress(pool.map(work, tasks), label, len(tasks)))
        finally:
            pool.shutdown(cancel_futures=True)
