"""Runs a reader on spoilt samples. Anything but a result or a clear refusal is a fault."""

import logging
import signal
import warnings
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from django.core.management import CommandError
from django.db import transaction

from filmtrust.core.errors import RefusedError
from filmtrust.lookups.clients.base import ServiceError
from recommender import InputError
from tests.fuzzing.mutations import mutated_files, size_of

REFUSALS = (RefusedError, InputError, ServiceError, CommandError)
LONGEST_REFUSAL = 1000


class TooSlow(BaseException):
    """No `except Exception` may swallow it."""


def spoilt(target, seed):
    """The same files for the same seed."""
    random = Random(seed)
    files = random.choice(target.samples())
    for _ in range(random.choice([1, 1, 1, 2, 2, 4])):
        files = mutated_files(files, random) if sum(map(size_of, files.values())) < 200_000 else files
    return files


def accepts(step, files, seconds):
    """Whether `step` gave a result. It may take `seconds` of processor time, and as many again for each 30 kB."""
    with TemporaryDirectory() as scratch:
        save(files, folder := Path(scratch))
        try:
            with _within(seconds * (1 + sum(map(size_of, files.values())) / 30_000)), _strictly():
                step(folder)
        except REFUSALS as refusal:
            _check_clear(str(refusal))
            return False
    return True


def follows(target, files, seconds):
    """As `accepts`, through the database, which is left as it was."""
    with transaction.atomic():
        is_accepted = accepts(target.follow, files, seconds)
        transaction.set_rollback(True)
    return is_accepted


def save(files, folder):
    for number, (name, content) in enumerate(files.items()):
        is_possible = name.isprintable() and len(name.encode()) < 200
        path = folder / (name.replace("/", "_") if is_possible else str(number))
        path.write_bytes(content)


def _check_clear(message):
    assert message.isprintable(), f"Not one line: {message[:200]!r}"
    assert 0 < len(message) < LONGEST_REFUSAL, f"Too long: {message[:200]!r}"


@contextmanager
def _within(seconds):
    def stop(*_):
        raise TooSlow(f"Over {seconds:.1f} s")

    earlier = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)


class _Raise(logging.Handler):
    def emit(self, record):
        if record.exc_info:
            raise record.exc_info[1]


@contextmanager
def _strictly():
    """A job that fails is a fault, though its runner only logs it. So is a warning that a user would see."""
    jobs, handler = logging.getLogger("filmtrust.jobs"), _Raise()
    jobs.addHandler(handler)
    try:
        with warnings.catch_warnings():
            for category in (RuntimeWarning, UserWarning):
                warnings.simplefilter("error", category)
            yield
    finally:
        jobs.removeHandler(handler)
