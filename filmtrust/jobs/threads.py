import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import Error, connection

from filmtrust.core.outages import complain

log = logging.getLogger(__name__)


@contextmanager
def surviving() -> Iterator[None]:
    """For work that will be tried again soon, on a new connection if the database was the trouble."""
    try:
        yield
    except Error as error:
        complain("The database", error)
        connection.close()
    except Exception:
        log.exception("A worker's own routine failed")


def repeat(action: Callable[[], object], seconds: float) -> threading.Event:
    """Acts now and after each pause, in a thread of its own, until the process ends or the event is set."""
    stop = threading.Event()

    def run() -> None:
        while not stop.is_set():
            with surviving():
                action()
            stop.wait(seconds)
        connection.close()

    threading.Thread(target=run, daemon=True).start()
    return stop
