"""Sites to measure. With --keep they last between runs, and any number of processes may open one at once.

    python -m benchmarks.sites DATA --keep DIR --sets epinions douban      load them, or start their servers again
    python -m benchmarks.sites --keep DIR --sets douban --build            build the model afresh
    python -m benchmarks.sites --keep DIR --sets douban --run serve        any command of manage.py
    python -m benchmarks.sites --keep DIR --sets douban --stop             stop its PostgreSQL and Redis

In Python, `use("epinions", DIR)` sets Django up on a kept site.
"""

import argparse
import fcntl
import multiprocessing
import os
import pkgutil
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import django

from benchmarks.data import FILES, WHERE, paths
from benchmarks.databases import Servers
from tests.live.site import SITE_VARIABLES, Api, LiveSite
from tests.servers import wait_until

SITES = ("simulated", *FILES)
ALL_SITES = (*SITES, "catalogue", "douban")
SETTINGS = {"FILMTRUST_API_RATE": "1000000"}
PREPARE = "filmtrust.server.preparation:prepare_site"
IN_HAND = "lease IS NOT NULL OR due_at <= CURRENT_TIMESTAMP"


class Site(LiveSite):
    """Its data is in `home`. Each opening has a `folder` of its own for the server's log."""

    def __init__(self, name, scratch, keep=None, database=None, scale=1.0):
        usual = "postgresql" if name == "douban" else "sqlite"
        self.kind, self.engine, self.scale = name, database or usual, scale
        self.name = name + f"-{scale:g}" * (name == "douban" and scale != 1) + f"-{database}" * (self.engine != usual)
        self.home = Path(keep).resolve() / self.name if keep else Path(scratch)
        self.servers = Servers(self.home) if self.engine == "postgresql" else None
        super().__init__(scratch, FILMTRUST_DATA_DIR=str(self.home / "data"), **SETTINGS)

    @contextmanager
    def turn(self):
        """One process at a time starts its servers, and then loads or migrates it."""
        self.home.mkdir(parents=True, exist_ok=True)
        self.home.chmod(0o755)  # PostgreSQL may run as another user
        with (self.home / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not self.is_loaded:
                self._clear()
            self.environment |= self.servers.start() if self.servers else {}
            yield

    def prepare(self, data):
        with self.turn():
            if self.is_loaded:
                self.call(PREPARE)
            else:
                start = time.perf_counter()
                self._load(data)
                (self.home / "loaded").write_text(f"{time.perf_counter() - start:.1f}")

    @property
    def is_loaded(self):
        return (self.home / "loaded").exists()

    @property
    def loading(self):
        """How many seconds it took."""
        return float((self.home / "loaded").read_text())

    def call(self, function, *arguments):
        """Calls "module:function" in a new process, in which Django is set up on this site."""
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(_call, self.environment, function, arguments).result()

    def serve_idle(self):
        """Serves it without the work that was left waiting, such as the picks of members who are not visiting."""
        if not query(self, "SELECT 1 FROM recommendations_build"):
            sys.exit(f"{self.name} has no build yet. Run benchmarks.sites with --build.")
        query(self, "DELETE FROM jobs_job")
        self.serve().wait_for_rest()
        return self

    def wait_for_rest(self):
        wait_until(lambda: not query(self, f"SELECT 1 FROM jobs_job WHERE {IN_HAND}"), seconds=3600, pause=0.5)

    def _clear(self):
        """Of what a load that was cut short left."""
        if self.servers and self.servers.cluster.exists():
            self.servers.stop()
            shutil.rmtree(self.servers.cluster)
        shutil.rmtree(self.home / "data", ignore_errors=True)

    def _load(self, data):
        if self.kind in FILES:
            if data is None:
                sys.exit(f"{self.name} is not loaded yet, so DATA is needed.")
            ratings, trust = paths(data, self.kind)
            self.run("load_dataset", "--ratings", ratings, "--trust", trust)
        elif self.kind == "douban":
            self.call("benchmarks.filling.site:add_large_community", self.scale)
        else:
            self.run("demo")
        if self.kind == "catalogue":
            self.call("benchmarks.filling.site:add_large_catalogue")


@contextmanager
def opened(name, keep=None, data=None, database=None, scale=1.0):
    """A site that is loaded, and not yet served. All but "douban" are loaded with a build."""
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(name, scratch, keep, database, scale)
        if keep:
            (site.folder / "data").symlink_to(site.home / "data")
        try:
            with site:
                site.prepare(data)
                yield site
        finally:
            if site.servers and not keep:
                site.servers.stop()


def use(name, keep, database=None, scale=1.0):
    """Sets Django up in this process, on a site that is kept already."""
    site = Site(name, ".", keep, database, scale)
    if not site.is_loaded:
        sys.exit(f"There is no {site.name} in {keep}. Load it with benchmarks.sites.")
    with site.turn():
        _call(site.environment, PREPARE, ())


def _set_up(environment):
    for name in [name for name in os.environ if name.startswith(SITE_VARIABLES)]:
        del os.environ[name]
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="filmtrust.settings")
    django.setup()


def _call(environment, function, arguments):
    _set_up(environment)
    return pkgutil.resolve_name(function)(*arguments)


def parser(description, sets=SITES):
    made = argparse.ArgumentParser(
        description=description, epilog=WHERE, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    made.add_argument("data", metavar="DATA", nargs="?", type=lambda text: Path(text).resolve())
    made.add_argument("--sets", nargs="+", choices=ALL_SITES, default=sets)
    made.add_argument("--keep", metavar="DIR", help="a folder in which sites last between runs")
    made.add_argument("--database", choices=("sqlite", "postgresql"), help="by default, PostgreSQL for douban alone")
    made.add_argument("--scale", type=float, default=1.0, help="a fraction of douban's full size")
    return made


def chosen(options):
    """Opens the sites that `parser` was asked for, one at a time."""
    for name in options.sets:
        with opened(name, options.keep, options.data, options.database, options.scale) as site:
            yield site


@contextmanager
def loaded_site(folder, name):
    """A new site, and how many seconds loading took."""
    with opened(name, data=folder) as site:
        yield site, site.loading


def query(site, statement):
    """Unlike `LiveSite.query`, it also takes a statement that returns no rows."""
    with site.database() as database:
        cursor = database.execute(statement)
        return cursor.fetchall() if cursor.description else []


SESSION = """
from django.test import Client
from filmtrust.accounts.models import Member
client = Client()
client.force_login(Member.objects.get(username={!r}))
print(client.cookies["sessionid"].value)
"""


def signed_in(site, username):
    """A client with a browser's session."""
    session = site.run("shell", "--verbosity=0", "--command", SESSION.format(username)).stdout.strip()
    return Api(site.port, Cookie=f"sessionid={session}")


def main():
    made = parser(__doc__)
    made.add_argument("--build", action="store_true", help="forget every result, and build the model")
    made.add_argument("--stop", action="store_true", help="stop its PostgreSQL and Redis")
    made.add_argument("--run", nargs=argparse.REMAINDER, help="a command of manage.py, with its arguments")
    options = made.parse_args()
    if options.stop:
        for name in options.sets:
            if options.keep and (servers := Site(name, ".", options.keep, options.database, options.scale).servers):
                servers.stop()
        return
    for site in chosen(options):
        print(f"{site.name}: loaded in {site.loading:.0f} s", site.environment.get("DATABASE_URL", ""), flush=True)
        if options.build:
            print(f"{site.name}: built in {site.call('benchmarks.filling.site:build'):.0f} s")
        if options.run and (status := subprocess.call([*site.command, *options.run], env=site.environment)):
            sys.exit(status)


if __name__ == "__main__":
    main()
