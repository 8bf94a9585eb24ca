import os
import subprocess
import sys

import pytest

from tests.live.site import MANAGE


@pytest.fixture
def run(saved, tmp_path):
    saved("ratings", "a f 5\nb f 1\nc g 3\n")
    saved("trust", "me a 9\nme b 3\na c 7\n")
    saved("pairs", "me f\nb g\nnobody f\nme f\n")

    def run(line):
        environment = os.environ | {"FILMTRUST_DATA_DIR": str(tmp_path / "site")}
        result = subprocess.run(
            [sys.executable, MANAGE, *line.split()], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert not (tmp_path / "site").exists()
        return result

    return run


def test_predict_gives_a_row_per_pair_and_leaves_unknowns_empty(run):
    result = run("predict --ratings ratings --trust trust --pairs pairs --model trustwalker")
    assert result.stdout == "user,item,prediction,confidence\nme,f,4.0,0.25\nb,g,,\nnobody,f,,\nme,f,4.0,0.25\n"
    assert result.stderr == ""


def test_parameters_reach_the_model(run):
    result = run("predict --ratings ratings --trust trust --pairs pairs --model trustwalker --param depth=0")
    assert result.stdout.splitlines()[1] == "me,f,,"


def test_infer_trust(run, saved):
    saved("pairs", "me c\nme b\nc me\n")
    assert run("infer_trust --trust trust --pairs pairs").stdout == "source,sink,trust\nme,c,7.0\nme,b,3.0\nc,me,\n"


def test_recommend_lists_unrated_films_for_everyone_in_either_file(run):
    result = run("recommend --ratings ratings --trust trust --model baseline --top 1")
    assert result.stdout == "user,rank,item\na,1,g\nb,1,g\nc,1,f\nme,1,f\n"


def test_recommend_with_nothing_left_to_pick(run, saved):
    saved("ratings", "a f 5\n")
    assert run("recommend --ratings ratings --model baseline").stdout == "user,rank,item\n"


def test_a_saved_model_answers_without_its_files(run, tmp_path):
    fitted = run("predict --ratings ratings --trust trust --pairs pairs --model trustwalker --save model")
    (tmp_path / "ratings").unlink()
    assert "me,f,4.0" in fitted.stdout
    assert run("predict --load model --pairs pairs").stdout == fitted.stdout
    assert run("recommend --load model").stdout.endswith("me,1,f\nme,2,g\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("predict --ratings missing --pairs pairs", "Cannot read missing"),
        ("predict --ratings pairs --pairs pairs", "pairs, line 1"),
        ("predict --ratings ratings", "--pairs"),
        ("predict --ratings ratings --pairs pairs --model magic", "trustwalker"),
        ("predict --ratings ratings --pairs pairs --param depth", "key=value"),
        ("predict --ratings missing --pairs pairs --model baseline --explain", "baseline cannot explain"),
        ("predict --pairs pairs", "--ratings to fit a model, or --load"),
        ("predict --load ratings --pairs pairs", "not a saved model"),
        ("recommend --load model --model mf", "leave out --model"),
        ("recommend --ratings missing --top 0", "from 1 to 1000"),
        ("recommend --ratings missing --save nowhere/model", "no folder nowhere"),
        ("evaluate --ratings ratings --test pairs", "pairs, line 1"),
        ("infer_trust --trust trust --pairs pairs --metric magic", "tidaltrust"),
    ],
)
def test_bad_input_gives_one_line(run, line, message):
    result = run(line)
    assert (result.returncode != 0, result.stdout, result.stderr.count("\n")) == (True, "", 1)
    assert message in result.stderr
