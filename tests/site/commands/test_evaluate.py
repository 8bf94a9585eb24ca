import csv
import io
import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from recommender import MODELS
from recommender.models import DEFAULT_MODEL
from tests.recommender.communities import community

MANUAL = (Path(__file__).parents[3] / "docs/research.md").read_text()
RATINGS, TRUST = community(4, members=20, films=12, linked=0.1)


@pytest.fixture(autouse=True)
def files(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tables = {
        "ratings.csv": [("user", "item", "rating"), *RATINGS[::2]],
        "test.csv": RATINGS[1::2],
        "pairs.csv": [row[:2] for row in RATINGS[1::2]],
        "trust.csv": [("truster", "trusted", "value"), *TRUST],
        "members.csv": [(0, 1), (2, 3)],
    }
    for name, rows in tables.items():
        saved(name, "".join(",".join(map(str, row)) + "\n" for row in rows))


def filmtrust(line):
    call_command(*shlex.split(line), stdout=(output := io.StringIO()))
    return output.getvalue()


def evaluated(options):
    return json.loads(filmtrust(f"evaluate --ratings ratings.csv --trust trust.csv --json {options}"))


def examples(language):
    found = re.findall(rf"```{language}\n(.*?)```", MANUAL, re.S)
    assert found
    return found


def test_by_default_the_default_model_runs_on_five_folds():
    found = evaluated("")
    assert found["protocol"] == {"name": "k-fold", "seed": "public", "folds": 5, "only": [0, 1, 2, 3, 4], "splits": 5}
    assert found["ranking"] == {"top": 10, "liked": 4, "members": 2000}
    assert [(one["label"], one["all"]["ratings"]) for one in found["results"]] == [(DEFAULT_MODEL, len(RATINGS[::2]))]


def test_a_test_file_scores_what_predict_gives():
    output = filmtrust("predict --ratings ratings.csv --trust trust.csv --pairs pairs.csv --model trustwalker")
    rows = zip(csv.DictReader(io.StringIO(output)), RATINGS[1::2], strict=True)
    errors = [abs(float(row["prediction"]) - stars) for row, (*_, stars) in rows if row["prediction"]]
    scores = evaluated("--test test.csv --model trustwalker")["results"][0]["all"]
    assert scores["mae"] == pytest.approx(sum(errors) / len(errors))
    assert scores["coverage"] == pytest.approx(len(errors) / len(RATINGS[1::2]))


@pytest.mark.parametrize(
    ("options", "part", "settings"),
    [
        ("--folds 3 --fold 2 --fold 0 --seed x", "protocol", {"folds": 3, "only": [0, 2], "seed": "x", "splits": 2}),
        ("--protocol hold-out --share 0.5", "protocol", {"name": "hold-out", "share": 0.5}),
        ("--protocol hidden-members --share 0.1", "protocol", {"name": "hidden-members", "share": 0.1}),
        ("--protocol leave-one-out --sample 6 --batch 2", "protocol", {"budget": None, "splits": 3}),
        ("--protocol leave-one-out --budget inf", "protocol", {"splits": len(RATINGS[::2])}),
        ("--protocol leave-one-out --budget 0", "ranking", {"members": 0}),
        ("--top 3 --liked 2 --rank all", "ranking", {"top": 3, "liked": 2, "members": None}),
        ("--rank 0", "ranking", {"members": 0}),
        ("--scale 0 10", "data", {"scale": [0, 10]}),
    ],
)
def test_options_reach_the_bench(options, part, settings):
    assert evaluated(f"--model baseline {options}")[part].items() >= settings.items()


def test_a_sample_is_announced_beside_the_json(capsys):
    evaluated("--model baseline --protocol leave-one-out --sample 4")
    assert "a random sample of 4 of the" in capsys.readouterr().err


def test_parameters_and_a_sweep_with_several_models():
    found = evaluated("--fold 0 --model baseline --model trustwalker --param film_damping=2 --sweep depth=1,6")
    labels = ["baseline film_damping=2", "trustwalker depth=1", "trustwalker depth=6"]
    assert [result["label"] for result in found["results"]] == labels


def test_every_model_runs_on_the_bench():
    assert [result["model"] for result in evaluated("--fold 0 --model all")["results"]] == list(MODELS)


def test_the_page_comes_as_well_as_the_tables(tmp_path):
    assert "RMSE" in filmtrust("evaluate --ratings ratings.csv --model baseline --html report.html")
    assert "<h1>Evaluation of ratings.csv</h1>" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--model baseline magic", "Choose from: .*trustwalker"),
        ("--model baseline --param depth=2", "baseline takes member_damping, film_damping"),
        ("--model baseline --sweep depth=1,2", "baseline takes member_damping, film_damping"),
        ("--model trustwalker --sweep depth=1,deep", "a whole number, not 'deep'"),
        ("--sweep depth", "key=value"),
        ("--share 0.1", "--share goes with --protocol hold-out or hidden-members"),
        ("--test test.csv --fold 0", "--fold goes with --protocol k-fold"),
        ("--protocol given-test", "needs --test"),
        ("--protocol guess", "hidden-members"),
        ("--html .", "is a folder"),
    ],
)
def test_wrong_options_are_refused_before_the_ratings_are_read(options, message):
    with pytest.raises(CommandError, match=message):
        filmtrust(f"evaluate --ratings missing {options}")


def test_explain_adds_a_range_and_parts_that_add_up():
    line = "predict --ratings ratings.csv --trust trust.csv --pairs pairs.csv --model blend"
    plain, explained = (pd.read_csv(io.StringIO(filmtrust(line + option))) for option in ("", " --explain"))
    parts = ["everyone", "how_i_rate", "friends", "further", "films_i_rated"]
    assert list(explained) == [*plain, "low", "high", *parts]
    pd.testing.assert_frame_equal(explained[list(plain)], plain, atol=1e-5)
    assert list(explained[parts].sum(axis=1)) == pytest.approx(list(plain.prediction), abs=1e-4)
    assert plain.prediction.between(explained.low, explained.high).all()
    assert explained.friends.any()


def test_the_manuals_commands_run():
    for line in "".join(examples("sh")).replace("\\\n", "").splitlines():
        assert len(filmtrust(line.removeprefix("filmtrust ")).splitlines()) > 1


def test_the_manuals_python_runs():
    exec("".join(examples("python")), {})


def test_the_manual_names_every_key_of_the_json():
    def keys(value):
        if isinstance(value, list):
            return set().union(*map(keys, value))
        return (
            set(value) | keys([value[key] for key in value.keys() - {"parameters"}])
            if isinstance(value, dict)
            else set()
        )

    found = keys(evaluated("--fold 0 --model baseline trustwalker"))
    assert found - set(re.findall(r"`(\w+)`", MANUAL.partition("### JSON")[2])) == set()
