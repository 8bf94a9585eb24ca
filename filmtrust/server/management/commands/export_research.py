from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from filmtrust.core.commands import Command as BaseCommand
from filmtrust.exports.making import write_export
from filmtrust.exports.models import ExportKind
from filmtrust.server.preparation import prepare_site


class Command(BaseCommand):
    help = "Writes an anonymised export of the members who opted in, and logs it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", metavar="FOLDER", type=Path, help="made if need be")
        parser.add_argument(
            "--pseudonymised", action="store_true", help="real ratings under fresh ids, which are personal data"
        )

    def handle(self, *args: Any, folder: Path, pseudonymised: bool, **options: Any) -> None:
        prepare_site()
        kind = ExportKind.PSEUDONYMISED if pseudonymised else ExportKind.ANONYMISED
        export = write_export(folder, kind)
        counts = "{users:,} users, {items:,} films, {ratings:,} ratings and {links:,} trust links".format(
            **export.counts
        )
        self.stdout.write(f"Wrote {counts}, {kind}, to {folder}.")
        if export.is_simulated:
            self.say("All of it is simulated, and its datasheet says so.")
        elif pseudonymised:
            self.say(
                "This is personal data: whoever knows a few of a member's ratings can find them. Do not publish it."
            )
        else:
            self.say("Exports of changing data add up, so hand out this same one for as long as you can.")
