from tqdm import tqdm

from filmtrust.core.commands import Command
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import finish

MOST_REFRESHES = 5000


class SiteCommand(Command):
    def finish_build(self) -> None:
        """Runs the build that the command asked for, and the refreshes that follow it, beside any worker."""
        self.say("Building the model…")
        finish(Job.objects.filter(kind=Kind.BUILD))
        refreshes = Job.objects.filter(kind=Kind.REFRESH)
        if (count := refreshes.count()) > MOST_REFRESHES:
            self.say(f"Picks for {count:,} members are queued for the worker. Whoever visits goes first.")
            return
        with tqdm(total=count, desc="Picks", unit=" members", leave=False, disable=None) as bar:
            finish(refreshes, bar.update)
        finish(Job.objects.filter(kind=Kind.TIDY))
