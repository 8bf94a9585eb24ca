from argparse import ArgumentParser
from typing import Any

from filmtrust.core import commands
from filmtrust.research.output import as_csv, numbers
from recommender import Dataset
from recommender.files import read_pairs, read_trust
from recommender.tidal import infer_trust

METRICS = {"tidaltrust": infer_trust}


class Command(commands.Command):
    help = "Infers how far each source would trust each sink, as CSV. The answer is empty where there is no path."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--trust", required=True, metavar="FILE", help="rows of: truster trusted value")
        parser.add_argument("--pairs", required=True, metavar="FILE", help="rows of: source sink")
        parser.add_argument("--metric", choices=METRICS, default="tidaltrust")

    def handle(self, *args: Any, trust: str, pairs: str, metric: str, **options: Any) -> None:
        data = Dataset.from_rows(trust=read_trust(trust))
        sources, sinks = read_pairs(pairs)
        inferred = METRICS[metric](data, data.members.numbers(sources), data.members.numbers(sinks))
        self.stdout.write(as_csv(["source", "sink", "trust"], sources, sinks, numbers(inferred)))
