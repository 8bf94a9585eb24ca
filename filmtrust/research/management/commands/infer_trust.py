from argparse import ArgumentParser
from typing import Any

import numpy as np

from filmtrust.core import commands
from filmtrust.research.arguments import SCALE_HELP
from filmtrust.research.output import as_csv, numbers
from recommender import Dataset, InputError, mole, suggested, tidal
from recommender.arrays import Floats
from recommender.files import read_pairs, read_ratings, read_trust
from recommender.reputation import core_members, reputation

PERSONAL = {"tidaltrust": tidal.infer_trust, "moletrust": mole.infer_trust, "suggested": suggested.infer_trust}


class Command(commands.Command):
    help = "Infers how far each source would trust each sink, as CSV. The answer is empty where there is no path."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--trust", required=True, metavar="FILE", help="rows of: truster trusted value")
        parser.add_argument("--pairs", required=True, metavar="FILE", help="rows of: source sink")
        parser.add_argument(
            "--metric",
            choices=[*PERSONAL, "reputation"],
            default="tidaltrust",
            help="tidaltrust (the default) is on the file's scale, moletrust and suggested on 0-1; "
            "reputation is the sink's score for any source, where the mean member has 1",
        )
        parser.add_argument("--ratings", metavar="FILE", help="rows of: user item rating; `suggested` needs them")
        parser.add_argument("--scale", nargs=2, type=float, metavar=("LOW", "HIGH"), help=SCALE_HELP)
        parser.add_argument(
            "--seeds", nargs="+", metavar="ID", help="whom reputation flows from; default: the core, or else everyone"
        )

    def handle(self, *args: Any, metric: str, ratings: str | None, seeds: list[str] | None, **options: Any) -> None:
        if metric == "suggested" and not ratings:
            raise InputError("--metric suggested compares ratings, so it needs --ratings.")
        if seeds and metric != "reputation":
            raise InputError("--seeds goes with --metric reputation.")
        rated = read_ratings(ratings) if ratings else None
        data = Dataset.from_rows(rated, read_trust(options["trust"]), options["scale"])
        sources, sinks = read_pairs(options["pairs"])
        if metric == "reputation":
            inferred = np.append(self._reputation(data, seeds), np.nan)[data.members.numbers(sinks)]
        else:
            inferred = PERSONAL[metric](data, data.members.numbers(sources), data.members.numbers(sinks))
        self.stdout.write(as_csv(["source", "sink", "trust"], sources, sinks, numbers(inferred)))

    def _reputation(self, data: Dataset, named: list[str] | None) -> Floats:
        """Ranks sum to 1, which on a large network would round to nothing, so they are scaled to a mean of 1."""
        seeds = data.members.numbers(named) if named else core_members(data.trust, data.ratings)
        if named and seeds.min() < 0:
            raise InputError(f"The seed {named[seeds.argmin()]!r} is not a member.")
        if not len(seeds):
            self.say("No members trust each other in a circle, so everyone is a seed. Name others with --seeds.")
            seeds = np.arange(len(data.members))
        return reputation(data.links, seeds) * len(data.members)
