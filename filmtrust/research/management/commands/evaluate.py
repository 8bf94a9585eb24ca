from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from filmtrust.core import commands
from filmtrust.research.arguments import (
    MODEL_HELP,
    add_data_arguments,
    file_to_write,
    given,
    key_and_value,
    parameters,
    read_tables,
)
from filmtrust.research.output import writing
from filmtrust.research.protocols import add_protocol_arguments, chosen_protocol
from recommender import MODELS
from recommender.evaluation import LeaveOneOut, Ranking, Sweep, as_html, as_text, create_models, evaluate
from recommender.evaluation.entrants import line_up
from recommender.models import DEFAULT_MODEL


class Command(commands.Command):
    help = "Scores models on ratings that were hidden from them, by default in five folds."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_data_arguments(parser)
        add = parser.add_argument_group("what to compare").add_argument
        add("--model", action="extend", nargs="+", metavar="NAME", help=f"{MODEL_HELP}; or all. May be repeated")
        add("--param", action="append", metavar="KEY=VALUE", help="for each model that has KEY; MODEL.KEY for one")
        add("--sweep", metavar="KEY=A,B,C", help="run with each of these values of one parameter")
        add("--without-trust", action="store_true", help="run each model a second time, with no trust links")
        add_protocol_arguments(parser)
        add = parser.add_argument_group("picks").add_argument
        add("--top", type=int, metavar="N", help=f"the length of a list of picks; default: {Ranking.top}")
        add("--liked", type=float, metavar="RATING", help="the least liked rating; default: the scale's top quarter")
        add(
            "--rank",
            type=number_or_all,
            metavar="N",
            help=f"score the picks of at most N members a split, or all; default: {Ranking.members},"
            " and for leave-one-out 0",
        )
        add = parser.add_argument_group("output").add_argument
        add("--json", action="store_true", help="print JSON in place of tables")
        add("--html", type=file_to_write, metavar="FILE", help="also write a report with plots")

    def handle(self, *args: Any, **options: Any) -> None:
        names = [one for name in options["model"] or [DEFAULT_MODEL] for one in (MODELS if name == "all" else [name])]
        models, sweep = create_models(names, parameters(options)), _sweep(options["sweep"])
        line_up(models, sweep, options["without_trust"])  # refuses a wrong sweep before any file is read
        ranking, protocol = _ranking(options), chosen_protocol(options)
        tables = read_tables(options)
        if isinstance(protocol, LeaveOneOut) and protocol.budget and self.stderr.isatty():
            self.say(f"Fitting again for each hidden rating, for up to {protocol.budget:g} s.")
        report = evaluate(
            *tables,
            models=models,
            protocol=protocol,
            scale=options["scale"],
            ranking=ranking,
            sweep=sweep,
            without_trust=options["without_trust"],
        )
        self.stdout.write(report.as_json() if options["json"] else as_text(report))
        if options["json"] and isinstance(protocol, LeaveOneOut):
            self.say(report.notes[0])
        if page := options["html"]:
            with writing(page):
                page.write_text(as_html(report, f"Evaluation of {Path(options['ratings']).name}"), "utf-8", "replace")


def number_or_all(text: str) -> int | str:
    return text if text == "all" else int(text)


def _sweep(setting: str | None) -> Sweep | None:
    if setting is None:
        return None
    key, values = key_and_value("--sweep", setting)
    return Sweep(key, values.replace(",", " ").split())


def _ranking(options: Mapping[str, Any]) -> Ranking | None:
    """None leaves it to the protocol."""
    settings = given(options, ["top", "liked"])
    if (members := options["rank"]) is not None:
        settings["members"] = None if members == "all" else members
    return Ranking(**settings) if settings else None
