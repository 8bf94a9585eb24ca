import subprocess
import sys

SCRIPT = """
import os, signal, sys
from django.conf import settings
from filmtrust.server import supervisor

def fail():
    with open(sys.argv[1], "a") as starts:
        starts.write(".")
    if os.path.getsize(sys.argv[1]) == 8:
        os.kill(os.getppid(), signal.SIGTERM)
    sys.exit(1)

settings.configure()
supervisor.REST_SECONDS = 0.05
with supervisor.Supervisor({"part": fail}) as watcher:
    watcher.watch(until=(lambda: False) if sys.argv[2] == "starting" else None)
"""


def test_a_part_that_keeps_failing_stops_a_start_but_never_a_site_that_is_up(tmp_path):
    def run(phase):
        command = [sys.executable, "-c", SCRIPT, tmp_path / phase, phase]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
        return "keeps failing" in result.stderr, (tmp_path / phase).read_text().count(".") >= 8

    assert run("starting") == (True, False)
    assert run("up") == (False, True)
