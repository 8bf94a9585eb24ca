"""Getting by while something that the site leans on is away."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError

OUTAGES = (OperationalError, InterfaceError, OSError)
"""What is raised when the database or a disk is away, full or busy."""
QUIET_SECONDS = 60

log = logging.getLogger(__name__)
_quiet_until: dict[str, float] = {}


def complain(what: str, error: Exception) -> None:
    """One line a minute from each process, however often it fails. An error's text can hold secrets."""
    if time.monotonic() >= _quiet_until.get(what, 0):
        _quiet_until[what] = time.monotonic() + QUIET_SECONDS
        log.warning("%s is not working (%s). It will be tried again.", what, _name_of(error))


def _name_of(error: BaseException) -> str:
    cause = error.__cause__ or error
    return getattr(cause, "sqlite_errorname", None) or getattr(cause, "strerror", None) or type(cause).__name__


class Breaker:
    """Leaves a service alone for a while after it fails, so that callers do not each wait for it."""

    def __init__(self, what: str, *, seconds: float) -> None:
        self.what, self.seconds, self._resting_until = what, seconds, 0.0

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self._resting_until

    @contextmanager
    def catching(self, *errors: type[Exception]) -> Iterator[None]:
        try:
            yield
        except errors as error:
            self._resting_until = time.monotonic() + self.seconds
            complain(self.what, error)
