"""The options of `evaluate` that say which ratings to hide."""

from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from filmtrust.research.arguments import given
from recommender import InputError
from recommender.evaluation import GivenTest, HiddenMembers, HoldOut, KFold, LeaveOneOut, Protocol
from recommender.evaluation.protocols import BUDGET
from recommender.files import read_ratings

PROTOCOLS: dict[str, type[Protocol]] = {
    kind.name: kind for kind in (KFold, HoldOut, LeaveOneOut, HiddenMembers, GivenTest)
}
OPTIONS = {item.name: f"--{item.name}" for kind in PROTOCOLS.values() for item in fields(kind)} | {"only": "--fold"}
"""Each setting of a protocol, and the option that gives it."""


def add_protocol_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("which ratings to hide").add_argument
    add("--protocol", choices=PROTOCOLS, metavar="NAME", help=f"one of {', '.join(PROTOCOLS)}; default: k-fold")
    add("--seed", metavar="TEXT", help=f"decides every random choice of the bench; default: {Protocol.seed}")
    add("--folds", type=int, metavar="K", help=f"k-fold: how many; default: {KFold.folds}")
    add("--fold", dest="only", action="extend", nargs="+", type=int, metavar="N", help="k-fold: only these, from 0")
    add("--share", type=float, help=f"hold-out, hidden-members: the share to hide; default: {HoldOut.share}")
    add("--sample", type=int, metavar="N", help="leave-one-out: test N ratings, drawn at random")
    add("--budget", type=float, metavar="SECONDS", help=f"leave-one-out: stop then; without --sample: {BUDGET:g}")
    add("--batch", type=int, metavar="N", help="leave-one-out: hide N ratings for each fit; default: 1")
    add("--test", metavar="FILE", help="test on this file, and train on --ratings")


def chosen_protocol(options: Mapping[str, Any]) -> Protocol:
    settings = given(options, OPTIONS)
    kind = PROTOCOLS[options["protocol"] or (GivenTest.name if "test" in settings else KFold.name)]
    for setting in settings:
        takers = [name for name, other in PROTOCOLS.items() if setting in {item.name for item in fields(other)}]
        if kind.name not in takers:
            raise InputError(f"{OPTIONS[setting]} goes with --protocol {' or '.join(takers)}, not {kind.name}.")
    if kind is GivenTest:
        if "test" not in settings:
            raise InputError(f"--protocol {kind.name} needs --test.")
        settings["test"] = read_ratings(settings["test"])
    return kind(**settings)
