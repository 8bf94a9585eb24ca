from argparse import ArgumentParser
from typing import Any

from filmtrust.community.datasets import load_dataset
from filmtrust.research.arguments import add_data_arguments, read_dataset
from filmtrust.server.commands import SiteCommand
from filmtrust.server.preparation import prepare_site


class Command(SiteCommand):
    help = "Loads a research data set as members named member-<id>, ready to use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_data_arguments(parser, scale_help="the ends of the file's scale, which become 0.5 and 5 stars")

    def handle(self, *args: Any, **options: Any) -> None:
        data = read_dataset(options)
        prepare_site()
        loaded = load_dataset(data, rescale=options["scale"] is not None)
        if options["scale"] is None and (rounded := int((data.ratings.data % 0.5 != 0).sum())):
            self.say(f"{rounded:,} ratings were rounded to the nearest half star.")
        self.finish_build()
        self.stdout.write(
            f"Loaded {loaded.members:,} members, {loaded.films:,} films, "
            f"{loaded.ratings:,} ratings and {loaded.links:,} trust links."
        )
