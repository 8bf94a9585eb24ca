"""How `predict` and `recommend` come by a model: they fit one, or load one that was saved."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from filmtrust.research.arguments import MODEL_HELP, add_data_arguments, file_to_write, given, parameters, read_dataset
from filmtrust.research.output import writing
from recommender import InputError, Model, load_model
from recommender.models import DEFAULT_MODEL, create_model


def add_fitting_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser, required=False)
    parser.add_argument("--model", metavar="NAME", help=MODEL_HELP)
    parser.add_argument("--param", action="append", metavar="KEY=VALUE", help="a parameter of the model")
    parser.add_argument("--save", type=file_to_write, metavar="FILE", help="keep the fitted model, with its data")
    parser.add_argument("--load", metavar="FILE", help="use a saved model, in place of --ratings and --model")


def chosen_model(options: Mapping[str, Any]) -> Model[Any]:
    """The quick first step, so that other options can be checked against the model before `make_ready`."""
    if options["load"] is not None:
        if clashes := given(options, ["ratings", "trust", "scale", "model", "param"]):
            raise InputError(f"A saved model holds its data and parameters, so leave out --{next(iter(clashes))}.")
        return load_model(options["load"])
    if options["ratings"] is None:
        raise InputError("Give --ratings to fit a model, or --load to use a saved one.")
    return create_model(DEFAULT_MODEL if options["model"] is None else options["model"], parameters(options))


def make_ready(model: Model[Any], options: Mapping[str, Any]) -> None:
    if options["load"] is None:
        model.fit(read_dataset(options))
    if options["save"]:
        with writing(options["save"]):
            model.save(options["save"])
