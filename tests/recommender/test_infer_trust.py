"""The metrics of the `infer_trust` command."""

import io

import pytest
from django.core.management import CommandError, call_command

FILES = {
    "ratings": "me f 5\nme g 1\nb f 5\nb g 1\nc f 1\n",
    "trust": "me a 9\nme b 3\na c 7\n",
    "circle": "me b 1\nb me 1\nc b 1\n",
    "pairs": "me b\nme c\nme nobody\n",
}


@pytest.fixture
def infer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)

    def infer(line):
        call_command("infer_trust", "--pairs", "pairs", *line.split(), stdout=(output := io.StringIO()))
        values = [row.split(",")[2] for row in output.getvalue().splitlines()[1:]]
        return [float(value) if value else None for value in values]

    return infer


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("--trust trust --metric moletrust", [0.3, 0.7, None]),
        ("--trust trust --metric suggested --ratings ratings", [0.6, 0.1, None]),
        ("--trust circle --metric reputation", [1.5, 0, None]),
        ("--trust trust --metric reputation --seeds b c", [2, 2, None]),
    ],
)
def test_metrics(infer, line, expected):
    assert infer(line) == pytest.approx(expected)


def test_without_a_core_everyone_is_a_seed(infer, capsys):
    assert infer("--trust trust --metric reputation") == infer("--trust trust --metric reputation --seeds me a b c")
    assert "everyone is a seed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "message"),
    [("--metric suggested", "needs --ratings"), ("--seeds a", "goes with"), ("--metric reputation --seeds a z", "'z'")],
)
def test_bad_options_are_explained(infer, line, message):
    with pytest.raises(CommandError, match=message):
        infer(f"--trust trust {line}")
