from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from filmtrust.backups.errors import in_one_line
from filmtrust.backups.making import back_up
from filmtrust.core.commands import Command as BaseCommand


class Command(BaseCommand):
    help = "Writes the whole site to one file, secrets included. The site can go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="replaced if it exists, once the backup is whole")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with in_one_line(f"Cannot back up to {file}"):
            manifest = back_up(file)
        self.stdout.write(f"Backed up {manifest.summary} to {file} ({file.stat().st_size / 2**20:,.1f} MB).")
