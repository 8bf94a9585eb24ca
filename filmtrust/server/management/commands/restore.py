from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from filmtrust.backups.errors import in_one_line
from filmtrust.backups.restoring import restore
from filmtrust.server.commands import SiteCommand
from filmtrust.server.preparation import our_turn, prepare_site


class Command(SiteCommand):
    help = "Replaces the whole site with a backup, and keeps a backup of what it replaced. The site can go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="from `backup`, of this version or an older one")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with in_one_line(f"Cannot restore {file}"), our_turn():
            manifest = restore(file, self.say)
        prepare_site()
        self.finish_build()
        self.stdout.write(f"Restored {manifest.summary}, as of {manifest.made_at:%F %R} UTC.")
