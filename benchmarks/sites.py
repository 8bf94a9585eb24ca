"""Running sites to measure, loaded and served with the ordinary commands."""

import sqlite3
import tempfile
import time
from contextlib import closing, contextmanager

from benchmarks.data import FILES, paths
from tests.live.site import Api, LiveSite

SITES = ("simulated", *FILES)
SESSION = """
from django.test import Client
from filmtrust.accounts.models import Member
client = Client()
client.force_login(Member.objects.get(username={!r}))
print(client.cookies["sessionid"].value)
"""


@contextmanager
def loaded_site(folder, name):
    """A site that holds a data set and is not yet served, and how many seconds loading took."""
    with tempfile.TemporaryDirectory() as scratch, LiveSite(scratch, FILMTRUST_API_RATE="1000000") as site:
        start = time.perf_counter()
        if name == "simulated":
            site.run("demo")
        else:
            ratings, trust = paths(folder, name)
            site.run("load_dataset", "--ratings", ratings, "--trust", trust)
        yield site, time.perf_counter() - start


def query(site, statement):
    with closing(sqlite3.connect(site.folder / "data/filmtrust.sqlite3", timeout=30)) as database, database:
        return database.execute(statement).fetchall()


def signed_in(site, username):
    """A client with a browser's session."""
    session = site.run("shell", "--verbosity=0", "--command", SESSION.format(username)).stdout.strip()
    return Api(site.port, Cookie=f"sessionid={session}")
