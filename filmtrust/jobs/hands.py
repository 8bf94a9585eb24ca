"""Extra processes that share a long run of jobs, so that one worker or command can use every core."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import django

from filmtrust.core.logs import log_uncaught_errors
from recommender.work import CORES

MOST_HANDS = 3
"""Each may hold all the site's ratings in memory."""
NICENESS = 10


@contextmanager
def extra_hands(*kinds: str) -> Iterator[None]:
    """They take jobs of these kinds while any is under way. They are not forks, which would share this one's locks."""
    command, environment = (
        [sys.executable, "-Pm", __name__, *kinds],
        os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    hands = [
        subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) for _ in range(min(CORES - 1, MOST_HANDS))
    ]
    try:
        yield
    except BaseException:
        for hand in hands:
            hand.kill()
        raise
    finally:
        for hand in hands:
            hand.communicate(b"\n")


def _lend_a_hand(kinds: list[str]) -> None:
    """A line on standard input stops it after the job in hand. If its parent dies, it stops at once."""
    os.nice(NICENESS)
    dismissed = threading.Event()

    def await_dismissal() -> None:
        if not os.read(0, 1):
            os._exit(1)
        dismissed.set()

    threading.Thread(target=await_dismissal, daemon=True).start()
    django.setup()
    log_uncaught_errors()
    from filmtrust.jobs.models import Job
    from filmtrust.jobs.runner import see_through

    jobs = Job.objects.filter(kind__in=kinds)
    see_through(jobs, jobs, dismissed)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _lend_a_hand(sys.argv[1:])
