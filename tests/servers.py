"""Finds outside programs, and runs private PostgreSQL and Redis servers on loopback until the tests end."""

import atexit
import os
import shutil
import socket
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

POSTGRESQL_WANTED = os.environ.get("TEST_DATABASE") == "postgresql"
OTHER_NAMES = {
    "chromium": ["chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"]
}


def find(program):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"), reverse=True)
    return next(filter(None, map(shutil.which, [*debian, program, *OTHER_NAMES.get(program, [])])), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=30, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s"
        time.sleep(pause)
    return result


@cache
def postgresql():
    """The URL of a database on a server with nothing else in it."""
    folder, port = Path(tempfile.mkdtemp(prefix="filmtrust-postgresql-")), free_port()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root
    if user:
        shutil.chown(folder, user)

    def run(program, *arguments):
        subprocess.run([find(program), "-D", folder, *arguments], user=user, cwd="/", check=True, capture_output=True)

    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    run("initdb", "--username=filmtrust", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
    run("pg_ctl", "start", "-l", folder / "log", "-o", f"-p {port} -h 127.0.0.1 -k '' -c fsync=off")
    atexit.register(run, "pg_ctl", "stop", "-m", "immediate")
    return f"postgres://filmtrust@127.0.0.1:{port}/postgres"


def new_postgresql_database():
    import psycopg

    name = f"site_{time.time_ns()}"
    with psycopg.connect(postgresql(), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return postgresql().removesuffix("postgres") + name


def new_redis():
    port = free_port()
    options = ["--port", str(port), "--bind", "127.0.0.1", "--save", ""]
    server = subprocess.Popen([find("redis-server"), *options], stdout=subprocess.DEVNULL)
    atexit.register(server.kill)

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_until(listening)
    return f"redis://127.0.0.1:{port}/0"
