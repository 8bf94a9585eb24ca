import itertools
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.live.site import MANAGE
from tests.servers import wait_until

FILMS = range(1, 7)
KILLED_BEFORE_IT_COMMITS = f"""
import os, sys, django
sys.path.insert(0, {str(MANAGE.parent)!r})
os.environ["DJANGO_SETTINGS_MODULE"] = "filmtrust.settings"
django.setup()
from filmtrust.backups import restoring
restoring.resume = lambda *_: os.kill(os.getpid(), 9)
django.core.management.call_command("restore", "quiet")
"""


def test_a_site_is_backed_up_and_restored_while_members_write(live):
    ratings = (f"{member} {film} {(member * film) % 5 + 1}\n" for member in range(6) for film in range(member, 9))
    (live.folder / "ratings").write_text("".join(ratings))
    (live.folder / "trust").write_text("5 0 1\n5 1 0.4\n1 2 0.8\n")
    live.run("load_dataset", "--ratings", "ratings", "--trust", "trust")
    api = live.serve().api("member-5")
    picks = api.when_fresh()
    assert picks
    live.run("backup", "quiet")

    acknowledged, stop = [], threading.Event()

    def write():
        for turn, film in enumerate(itertools.cycle(FILMS)):
            acknowledged.append(api.send("PUT", f"/api/v1/ratings/{film}/", {"stars": turn % 5 + 1})[0])
            if stop.wait(0.05):
                return

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(write)
        try:
            wait_until(lambda: len(acknowledged) > len(FILMS))
            live.run("backup", "busy")
            live.run("restore", "busy")
        finally:
            stop.set()
        writer.result()
    assert set(acknowledged) <= {200, 201}
    killed = subprocess.run([sys.executable, "-c", KILLED_BEFORE_IT_COMMITS], cwd=live.folder, env=live.environment)
    assert killed.returncode == -signal.SIGKILL
    assert all(api.call("GET", f"ratings/{film}/")["stars"] for film in FILMS)

    assert "The site as it was is in" in live.run("restore", "quiet").stderr
    assert api.when_fresh(seconds=0) == picks
    assert api.send("GET", "/api/v1/ratings/1/")[0] == 404
    api.call("PUT", f"ratings/{picks[0]['film']['id']}/", stars=1)
    assert picks[0]["film"] not in [pick["film"] for pick in api.when_fresh()]
    assert "Traceback" not in live.log
    kept = [
        file for name in ("filmtrust.sqlite3*", "*/*.arrays", "*/*.zip") for file in live.folder.glob(f"data/{name}")
    ]
    assert {file.stat().st_mode & 0o777 for file in kept} == {0o600}
