from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from filmtrust.core import commands
from filmtrust.research.fitting import add_fitting_arguments, chosen_model, make_ready
from filmtrust.research.output import as_csv, numbers
from recommender import InputError
from recommender.files import read_pairs
from recommender.models.blend import Blend

EXPLANATION = ["low", "high", "everyone", "how_i_rate", "friends", "further", "films_i_rated"]


class Command(commands.Command):
    help = "Predicts a rating for each pair, as CSV. The answer is empty where the model has none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_fitting_arguments(parser)
        parser.add_argument("--pairs", required=True, metavar="FILE", help="rows of: user item")
        parser.add_argument("--explain", action="store_true", help=f"add the columns {', '.join(EXPLANATION)}")

    def handle(self, *args: Any, pairs: str, explain: bool, **options: Any) -> None:
        model = chosen_model(options)
        answer: Callable[..., Any] = model.predict
        further_columns = []
        if explain:
            if not isinstance(model, Blend):
                raise InputError(f"{model.name} cannot explain its predictions. --explain works with: {Blend.name}.")
            answer, further_columns = model.explain, EXPLANATION
        members, films = read_pairs(pairs)
        make_ready(model, options)
        answers = answer(members, films)
        columns = (numbers(getattr(answers, name)) for name in ["ratings", "confidence", *further_columns])
        header = ["user", "item", "prediction", "confidence", *further_columns]
        self.stdout.write(as_csv(header, members, films, *columns))
