from argparse import ArgumentParser
from typing import Any

from filmtrust.core import commands
from filmtrust.research.fitting import add_fitting_arguments, chosen_model, make_ready
from filmtrust.research.output import as_csv
from recommender.models.base import check_top


class Command(commands.Command):
    help = "Lists, for every member in either file, the best films that they have not rated, as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_fitting_arguments(parser)
        parser.add_argument("--top", type=int, default=10, metavar="N", help="films for each member; default: 10")

    def handle(self, *args: Any, top: int, **options: Any) -> None:
        check_top(top)  # refuses a wrong number before the slow work
        model = chosen_model(options)
        make_ready(model, options)
        picks = model.recommend(top=top)
        rows = ((member, rank, film) for member, films in picks.items() for rank, film in enumerate(films, 1))
        self.stdout.write(as_csv(["user", "rank", "item"], *zip(*rows, strict=True)))
