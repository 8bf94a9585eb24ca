"""Logs say what failed and where in the code, and never with what data.

An exception's message can quote a row, a password or a one-time link, and no list of patterns would catch them all.
So messages are left out, but for the few kinds that hold only names.
"""

import logging
import re
import sys
import threading
import traceback
from copy import copy
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost, ImproperlyConfigured
from django.http import HttpRequest
from django.urls import Resolver404, resolve

HOLD_ONLY_NAMES = (AttributeError, DisallowedHost, ImportError, ImproperlyConfigured, NameError)
CREDENTIALS = re.compile(r"(?<=://)[^\s/]*@")

log = logging.getLogger(__name__)


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        if not settings.DEBUG:
            record = _without_data(record)
        return CREDENTIALS.sub("…@", super().format(record))

    def formatException(self, ei: Any) -> str:  # noqa: N802
        return super().formatException(ei) if settings.DEBUG else _traceback(ei[1])


def log_uncaught_errors() -> None:
    """Python itself would print their messages."""
    sys.excepthook = lambda *error: log.critical("The process failed.", exc_info=error)
    threading.excepthook = lambda failure: log.critical("A thread failed.", exc_info=failure.exc_value)


def _without_data(original: logging.LogRecord) -> logging.LogRecord:
    record = copy(original)
    record.exc_text = None  # another handler may have filled it
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(request := getattr(record, "request", None), HttpRequest):
        record.msg, record.args = (
            "%s %s gave %s",
            (request.method, _route(request), getattr(record, "status_code", 500)),
        )
    elif isinstance(record.args, tuple):
        record.args = tuple(_Summary(value) if isinstance(value, BaseException) else value for value in record.args)
    elif isinstance(record.args, dict) and "exc" in record.args:  # Celery's report of a task
        record.args = record.args | {"exc": _Summary(error) if error else "an error"}
    if isinstance(record.msg, BaseException):
        record.msg = _Summary(record.msg)
    return record


def _route(request: HttpRequest) -> str:
    """The pattern, such as /join/<slug:token>/, as an address can hold a one-time link or a private title."""
    try:
        return "/" + (request.resolver_match or resolve(request.path_info)).route
    except Resolver404:
        return "an unknown address"


def _traceback(error: BaseException | None) -> str:
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return "\n\nThat led to:\n\n".join(
        f"Traceback (most recent call last):\n{''.join(traceback.format_tb(link.__traceback__))}{_Summary(link)}"
        for link in reversed(chain)
    )


class _Summary:
    """An exception's type, with whatever else is safe to say, such as a constraint's name."""

    def __init__(self, error: BaseException) -> None:
        self._error = error

    def __repr__(self) -> str:
        error, kind = self._error, type(self._error)
        facts = (
            str(error) if isinstance(error, HOLD_ONLY_NAMES) else None,
            error.strerror if isinstance(error, OSError) else None,
            getattr(error, "sqlite_errorname", None),
            getattr(getattr(error, "diag", None), "constraint_name", None),
        )
        name = f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")
        return ": ".join([name, *(fact for fact in facts if isinstance(fact, str))])
