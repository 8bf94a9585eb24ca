from argparse import ArgumentParser
from typing import Any

from filmtrust.catalogue.downloads import DOWNLOADS
from filmtrust.catalogue.loading import load_catalogue
from filmtrust.server.commands import SiteCommand, staged_progress
from filmtrust.server.preparation import prepare_site


class Command(SiteCommand):
    help = "Adds films from MovieLens, MovieTweetings or IMDb, merging them with those already here."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", help=f"a folder, a ZIP, a file, or a download: {', '.join(DOWNLOADS)}")
        parser.add_argument("--background", action="store_true", help="let its ratings teach the model about films")

    def handle(self, *args: Any, source: str, background: bool, **options: Any) -> None:
        prepare_site()
        with staged_progress(self.say) as progress:
            loaded = load_catalogue(source, background=background, progress=progress)
        self.finish_build()
        self.stdout.write(str(loaded))
