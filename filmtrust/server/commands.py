import multiprocessing
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.db import connections
from tqdm import tqdm

from filmtrust.core.commands import Command
from filmtrust.jobs.models import Job, JobQuerySet, Kind
from filmtrust.jobs.runner import finish, run_next
from recommender.work import CORES

MOST_REFRESHES = 5000
REFRESHES_PER_HELPER = 100


class SiteCommand(Command):
    def finish_build(self) -> None:
        """Runs the build that the command asked for, and the refreshes that follow it, beside any worker."""
        self.say("Building the model…")
        finish(Job.objects.filter(kind__in=[Kind.BUILD, Kind.STEP]))
        refreshes = Job.objects.filter(kind=Kind.REFRESH)
        if (count := refreshes.count()) > MOST_REFRESHES:
            self.say(f"Picks for {count:,} members are queued for the worker. Whoever visits goes first.")
            return
        helpers = min(CORES - 1, count // REFRESHES_PER_HELPER)
        with _helping(refreshes, helpers), tqdm(total=count, desc="Picks", leave=False, disable=None) as bar:
            finish(refreshes, lambda: bar.update(min(1 + helpers, count - bar.n)))
        finish(Job.objects.filter(kind=Kind.TIDY))


@contextmanager
def staged_progress(say: Callable[[str], None]) -> Iterator[Callable[[str, int, int], None]]:
    """Says each stage as it begins, with a bar below it on a terminal."""
    current = ""
    with tqdm(leave=False, disable=None, unit="", unit_scale=True) as bar:

        def report(stage: str, done: int, total: int) -> None:
            nonlocal current
            if stage != current:
                current = stage
                bar.clear()
                say(f"{stage}…")
                bar.reset(total)
            bar.update(done - bar.n)

        yield report


@contextmanager
def _helping(jobs: JobQuerySet, count: int) -> Iterator[None]:
    """Has other processes take their share of `jobs`."""

    def work() -> None:
        with suppress(KeyboardInterrupt):
            while run_next(jobs):
                pass

    helpers = [multiprocessing.get_context("fork").Process(target=work, daemon=True) for _ in range(count)]
    for helper in helpers:
        connections.close_all()  # a connection cannot be shared
        helper.start()
    yield
    for helper in helpers:
        helper.join()
