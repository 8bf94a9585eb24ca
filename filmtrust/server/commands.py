from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from tqdm import tqdm

from filmtrust.accounts.models import Member
from filmtrust.core.commands import Command
from filmtrust.jobs.hands import extra_hands
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import finish
from filmtrust.recommendations.refresh import SMALL_SITE


class SiteCommand(Command):
    def finish_build(self) -> None:
        """Runs the build that the command asked for, and the picks that follow it, beside any worker."""
        self.say("Building the model…")
        finish(Job.objects.filter(kind=Kind.BUILD))
        is_large = Member.objects.count() > SMALL_SITE
        kinds = [Kind.BUILD, Kind.STEP, *([] if is_large else [Kind.PICK])]
        is_long = Job.objects.filter(kind=Kind.STEP).exists()
        with extra_hands(*kinds) if is_long else nullcontext(), tqdm(unit=" steps", leave=False, disable=None) as bar:
            finish(Job.objects.filter(kind__in=kinds), bar.update)
        if is_large:
            self.say("Everyone's picks are queued for the worker. Whoever visits goes first.")
        else:
            finish(Job.objects.filter(kind__in=[Kind.REFRESH, Kind.TIDY]))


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
