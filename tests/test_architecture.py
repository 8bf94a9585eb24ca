import subprocess
import sys
from pathlib import Path

from django.core.management import call_command


def test_imports_run_in_one_direction():
    result = subprocess.run(
        [Path(sys.executable).with_name("lint-imports"), "--no-cache"], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout


def test_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes detected" in capsys.readouterr().out
