"""Options that the research commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from recommender import MODELS, Dataset, InputError, Rows
from recommender.files import read_ratings, read_trust
from recommender.models import DEFAULT_MODEL

SCALE_HELP = "the ends of the rating scale; default: the lowest and highest rating"
MODEL_HELP = f"one of {', '.join(MODELS)}; default: {DEFAULT_MODEL}"


def add_data_arguments(parser: ArgumentParser, scale_help: str = SCALE_HELP, required: bool = True) -> None:
    parser.add_argument("--ratings", required=required, metavar="FILE", help="rows of: user item rating")
    parser.add_argument("--trust", metavar="FILE", help="rows of: truster trusted value")
    parser.add_argument("--scale", nargs=2, type=float, metavar=("LOW", "HIGH"), help=scale_help)


def read_tables(options: Mapping[str, Any]) -> tuple[Rows, Rows | None]:
    """The ratings and the trust links."""
    ratings, trust = (
        read_ratings(options["ratings"]),
        None if options["trust"] is None else read_trust(options["trust"]),
    )
    if trust and len(values := {value for value in np.unique(trust.values) if value > 0}) == 1 and values != {1}:
        print(f"Every trust link has the value {values.pop():g}, so they are taken to state no level.", file=sys.stderr)
    return ratings, trust


def read_dataset(options: Mapping[str, Any]) -> Dataset:
    return Dataset.from_rows(*read_tables(options), options["scale"])


def given(options: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """Those of the named options that the user typed."""
    return {name: options[name] for name in names if options[name] is not None}


def parameters(options: Mapping[str, Any]) -> dict[str, str]:
    return dict(key_and_value("--param", setting) for setting in options["param"] or ())


def key_and_value(option: str, setting: str) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    if not equals:
        raise InputError(f"{option} takes key=value, not {setting!r}.")
    return key, value


def file_to_write(text: str) -> Path:
    """Catches a mistyped path before the slow work."""
    path = Path(text)
    if path.is_dir():
        raise ArgumentTypeError(f"{path} is a folder")
    if not path.parent.is_dir():
        raise ArgumentTypeError(f"there is no folder {path.parent}")
    return path
