"""Options that the research commands share."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from recommender import MODELS, Dataset, InputError, Model, create_model
from recommender.files import read_ratings, read_trust
from recommender.models import DEFAULT_MODEL

SCALE_HELP = "the ends of the rating scale; default: the lowest and highest rating"


def add_data_arguments(parser: ArgumentParser, scale_help: str = SCALE_HELP) -> None:
    parser.add_argument("--ratings", required=True, metavar="FILE", help="rows of: user item rating")
    parser.add_argument("--trust", metavar="FILE", help="rows of: truster trusted value")
    parser.add_argument("--scale", nargs=2, type=float, metavar=("LOW", "HIGH"), help=scale_help)


def read_dataset(options: Mapping[str, Any]) -> Dataset:
    ratings = read_ratings(options["ratings"])
    return Dataset.from_rows(ratings, read_trust(options["trust"]) if options["trust"] else None, options["scale"])


def add_model_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--model", default=DEFAULT_MODEL, help=f"one of {', '.join(MODELS)}; default: %(default)s")
    parser.add_argument("--param", action="append", default=[], metavar="KEY=VALUE", help="a parameter of the model")


def chosen_model(options: Mapping[str, Any]) -> Model[Any]:
    for setting in options["param"]:
        if "=" not in setting:
            raise InputError(f"--param takes key=value, not {setting!r}.")
    return create_model(options["model"], dict(setting.split("=", 1) for setting in options["param"]))
