from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from tqdm import tqdm

from filmtrust.accounts.models import Member
from filmtrust.core.commands import Command
from filmtrust.jobs import clock
from filmtrust.jobs.hands import extra_hands
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import finish
from filmtrust.recommendations.models import Outlook
from filmtrust.recommendations.refresh import SMALL_SITE
from filmtrust.recommendations.snapshots import current_build


class SiteCommand(Command):
    def finish_build(self) -> None:
        """Runs the build that the command asked for, and the picks that follow it, beside any worker."""
        self.say("Building the model…")
        finish(Job.objects.filter(kind=Kind.INDEX))
        seen, is_large = {_latest_build()}, Member.objects.count() > SMALL_SITE

        def is_built() -> bool:
            """On a busy site, builds never end. They take turns, so the second to land has read our change."""
            seen.add(_latest_build())
            return len(seen) > 2

        def has_picks() -> bool:
            outlooks = Outlook.objects.filter(build__gte=max(seen))
            return not Member.objects.filter(is_active=True).exclude(pk__in=outlooks.values("pk")).exists()

        finish(Job.objects.filter(kind=Kind.BUILD), until=is_built)
        building = [Kind.BUILD, Kind.STEP]
        is_long = Job.objects.filter(kind=Kind.STEP).exists()
        hands = extra_hands(*building, *[Kind.PICK] * (not is_large)) if is_long else nullcontext()
        with hands, tqdm(unit=" steps", leave=False, disable=None) as bar:
            finish(Job.objects.filter(kind__in=building), bar.update, until=is_built)
            if is_large:
                self.say("Everyone's picks are queued for the worker. Whoever visits goes first.")
                return
            seen.add(_latest_build())
            finish(Job.objects.filter(kind=Kind.PICK), bar.update, until=has_picks)
        finish(Job.objects.filter(kind__in=[Kind.REFRESH, Kind.SCREEN, Kind.TIDY], due_at__lte=clock.now()))


def _latest_build() -> int:
    return build.pk if (build := current_build()) else 0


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
