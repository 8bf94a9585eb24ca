import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from tqdm import tqdm

from filmtrust.accounts.selectors import get_member
from filmtrust.core.bulk import batches
from filmtrust.core.errors import RefusedError
from filmtrust.imports import selectors, services
from filmtrust.imports.history import Scale
from filmtrust.imports.models import Effect, Import, Outcome, Sharing, Status
from filmtrust.imports.readers import MAX_BYTES
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import finish
from filmtrust.server.commands import SiteCommand
from filmtrust.server.preparation import prepare_site


class Command(SiteCommand):
    help = "Imports a member's file from Letterboxd, IMDb, Trakt, Criticker, MovieLens, FilmTrust or a spreadsheet."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--member", required=True, metavar="NAME")
        parser.add_argument("--dry-run", action="store_true", help="say what would happen, and change nothing")
        parser.add_argument("--json", action="store_true", help="print a JSON object for each film")
        parser.add_argument("--share", choices=Sharing.values, default=Sharing.RATINGS.value, help="default: ratings")
        parser.add_argument(
            "--scale", nargs=2, type=float, metavar=("LOW", "HIGH"), help="the ends of the file's scale"
        )
        parser.add_argument("--dates", choices=["day-first", "month-first"], help="how to read 01/02/2024")

    def handle(self, *args: Any, file: Path, member: str, dry_run: bool, **options: Any) -> None:
        content = _content(file)
        prepare_site()
        choices = {
            "scale": options["scale"] and Scale(*options["scale"]),
            "day_first": options["dates"] and options["dates"] == "day-first",
        }
        job = services.start_import(
            get_member(member), content, file.name, preview=dry_run, sharing=options["share"], **choices
        )
        try:
            self._run(job)
            self._report(job, as_json=options["json"])
        finally:
            if dry_run or job.status == Status.FAILED:
                services.discard(job)

    def _run(self, job: Import) -> None:
        with tqdm(desc="Importing", unit=" steps", leave=False, disable=None) as bar:
            finish(Job.objects.filter(kind=Kind.IMPORT, subject=job.pk), bar.update)
        job.refresh_from_db()
        if job.status in (Status.FAILED, Status.ASKING):
            raise RefusedError(job.message)
        if job.status == Status.DONE:
            finish(Job.objects.filter(kind__in=[Kind.SPREAD, Kind.REFRESH], subject=job.member_id))

    def _report(self, job: Import, as_json: bool) -> None:
        for items in batches(job.items.order_by("pk").iterator(), 2000):
            for line in selectors.lines(job, items):
                if as_json:
                    self.stdout.write(json.dumps(line.report(), ensure_ascii=False))
                elif line.item.outcome == Outcome.ERROR:
                    self.say(f"{line.item.record.where}: {line.item.reason}")
        history, tally, (low, high) = job.history, selectors.tally(job), job.scale
        for note in history.notes:
            self.say(note)
        if history.is_scale_guessed and not job.chosen_scale:
            self.say(f"The scores were taken to run from {low:g} to {high:g}. If they do not, give --scale LOW HIGH.")
        outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in tally.items.items() if count) or "nothing"
        say = self.say if as_json else self.stdout.write
        say(f"{history.format} file of {tally.total_rows:,} rows. By film: {outcomes}.")
        if job.status != Status.DONE:
            say("This was a dry run, so nothing has changed.")
            return
        say(
            "Added {ratings:,} ratings, {viewings:,} viewings, {reviews:,} reviews and {listed:,} list entries.".format(
                **selectors.arrivals(job)
            )
        )
        if kept := tally.effects[Effect.KEPT]:
            say(f"For {kept:,} films, what was here is newer or of unknown age, and was kept.")
        say(f"{job.member.username} can settle doubts, or undo it all, at {settings.SITE_URL}{job.get_absolute_url()}")


def _content(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise RefusedError(f"Cannot read {file}: {error.strerror}.") from None
