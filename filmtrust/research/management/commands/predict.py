from argparse import ArgumentParser
from collections.abc import Collection, Hashable
from typing import Any, Protocol, runtime_checkable

from filmtrust.core import commands
from filmtrust.research.fitting import add_fitting_arguments, chosen_model, make_ready
from filmtrust.research.output import as_csv, numbers
from recommender import MODELS, InputError
from recommender.files import read_pairs

EXPLANATION = ["low", "high", "everyone", "how_i_rate", "friends", "further", "films_i_rated"]


@runtime_checkable
class Explaining(Protocol):
    def explain(self, members: Collection[Hashable], films: Collection[Hashable]) -> Any:
        """A record of arrays: `ratings`, `confidence`, and one for each name in `EXPLANATION`."""


class Command(commands.Command):
    help = "Predicts a rating for each pair, as CSV. The answer is empty where the model has none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_fitting_arguments(parser)
        parser.add_argument("--pairs", required=True, metavar="FILE", help="rows of: user item")
        parser.add_argument("--explain", action="store_true", help=f"add the columns {', '.join(EXPLANATION)}")

    def handle(self, *args: Any, pairs: str, explain: bool, **options: Any) -> None:
        model = chosen_model(options)
        answer, further_columns = model.predict, []
        if explain:
            if not isinstance(model, Explaining):
                able = ", ".join(name for name, kind in MODELS.items() if issubclass(kind, Explaining))
                raise InputError(f"{model.name} cannot explain its predictions. --explain works with: {able}.")
            answer, further_columns = model.explain, EXPLANATION
        members, films = read_pairs(pairs)
        make_ready(model, options)
        answers = answer(members, films)
        columns = (numbers(getattr(answers, name)) for name in ["ratings", "confidence", *further_columns])
        header = ["user", "item", "prediction", "confidence", *further_columns]
        self.stdout.write(as_csv(header, members, films, *columns))
