from argparse import ArgumentParser
from typing import Any

from filmtrust.core import commands
from filmtrust.research.arguments import add_data_arguments, add_model_arguments, chosen_model, read_dataset
from filmtrust.research.output import as_csv, numbers
from recommender.files import read_pairs


class Command(commands.Command):
    help = "Predicts a rating for each pair, as CSV. The answer is empty where the model has none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_data_arguments(parser)
        parser.add_argument("--pairs", required=True, metavar="FILE", help="rows of: user item")
        add_model_arguments(parser)

    def handle(self, *args: Any, pairs: str, **options: Any) -> None:
        model = chosen_model(options)
        members, films = read_pairs(pairs)
        ratings, confidence, *_ = model.fit(read_dataset(options)).predict(members, films)
        header = ["user", "item", "prediction", "confidence"]
        self.stdout.write(as_csv(header, members, films, numbers(ratings), numbers(confidence)))
