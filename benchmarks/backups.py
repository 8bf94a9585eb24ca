"""The time and peak memory of backup and restore on both databases, beside each engine's own tools and Django's.

A restore is timed into an empty database, up to its commit: the build that follows is the same as any other.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.data import parser, paths, print_table
from benchmarks.databases import Servers
from tests.live.site import LiveSite
from tests.servers import find

RESTORE = "from pathlib import Path; from filmtrust.backups.restoring import restore; restore(Path('site'), print)"
COPY = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).backup(sqlite3.connect(sys.argv[2]))"
DUMPDATA = ("dumpdata", "--format=jsonl", "--natural-foreign", "-e", "contenttypes", "-e", "auth.permission")
SLOW_PEER_SETS = ("filmtrust",)


def measured(site, database, what, command, file=None):
    """A row of the table. Processor time and memory are the command's own, without PostgreSQL's."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=site.folder, env=site.environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    assert status == 0, command
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    size = f"{(site.folder / file).stat().st_size / 2**20:.1f}" if file else ""
    return database, what, f"{seconds:.1f}", f"{usage.ru_utime + usage.ru_stime:.1f}", f"{peak:.0f}", size


def rows(folder, source, url, with_django):
    def site(name, **variables):
        return LiveSite(folder, FILMTRUST_DATA_DIR=str(folder / name), **variables)

    def empty_database(name):
        subprocess.run([find("psql"), "-q", url, "-c", f"CREATE DATABASE {name}"], check=True)
        return url.removesuffix("postgres") + name

    ours = source.command
    backup, restore = [*ours, "backup", "site"], [*ours, "shell", "-v0", "-c", RESTORE]
    yield measured(source, "SQLite", "`backup`", backup, "site")
    yield measured(site("restored"), "SQLite", "`restore`", restore)
    copy = [sys.executable, "-c", COPY, "data/filmtrust.sqlite3", "copy"]
    yield measured(source, "SQLite", "SQLite's `.backup`", copy, "copy")
    if with_django:
        dump = [*ours, *DUMPDATA, "-e", "recommendations", "-o", "dump.jsonl"]
        yield measured(source, "SQLite", "Django's `dumpdata`", dump, "dump.jsonl")
        (loaded := site("loaded")).run("migrate")
        yield measured(loaded, "SQLite", "Django's `loaddata`, after `migrate`", [*ours, "loaddata", "dump.jsonl"])

    moved = site("moved", DATABASE_URL=(address := empty_database("moved")))
    yield measured(moved, "PostgreSQL", "`restore`", restore)
    yield measured(moved, "PostgreSQL", "`backup`", backup, "site")
    yield measured(moved, "PostgreSQL", "`pg_dump`", [find("pg_dump"), "-Fc", "-Z1", "-f", "dump", address], "dump")
    yield measured(moved, "PostgreSQL", "`pg_restore`", [find("pg_restore"), "-d", empty_database("copied"), "dump"])


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--loaded", metavar="DIR", help="a data folder that holds the set already, to be copied")
    options = arguments.parse_args()
    for name in options.sets:
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch)).chmod(0o755)
            source, servers = LiveSite(folder), Servers(folder)
            if options.loaded:
                shutil.copytree(options.loaded, folder / "data")
                source.run("migrate")
            else:
                ratings, trust = paths(options.data, name)
                source.run("load_dataset", "--ratings", ratings, "--trust", trust)
            try:
                found = list(rows(folder, source, servers.start()["DATABASE_URL"], name in SLOW_PEER_SETS))
            finally:
                servers.stop()
        print_table((name, "Command", "Seconds", "Processor seconds", "Peak MB", "File, MB"), found)


if __name__ == "__main__":
    main()
