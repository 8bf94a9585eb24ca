"""Finds outside programs, and runs private PostgreSQL and Redis servers on loopback until the tests end."""

import atexit
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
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


def children_of(pid):
    rows = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="], text=True).splitlines()
    return [int(child) for child, parent in map(str.split, rows) if int(parent) == pid]


class PostgreSQL:
    """Without `fsync` it loses nothing when it is killed, though it would if the machine were."""

    def __init__(self, fsync=False):
        self.folder, port = Path(tempfile.mkdtemp(prefix="filmtrust-postgresql-")), free_port()
        self.url = f"postgres://filmtrust@127.0.0.1:{port}/postgres"
        self.options = ["-p", str(port), "-h", "127.0.0.1", "-k", "", "-c", f"fsync={fsync}"]
        self.user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        atexit.register(shutil.rmtree, self.folder, ignore_errors=True)
        options = ["--username=filmtrust", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        assert self._run("initdb", *options).wait() == 0
        atexit.register(self.stop, signal.SIGQUIT)
        self.start()

    def _run(self, program, *options):
        command = [find(program), "-D", self.folder, *options]
        return subprocess.Popen(command, user=self.user, cwd="/", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def start(self):
        self.process = self._run("postgres", *self.options)
        wait_until(self._answers, seconds=60)

    def _answers(self):
        import psycopg

        if self.process.poll() is not None:  # it will not start until all of a killed server's processes have gone
            self.process = self._run("postgres", *self.options)
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        self.process.wait()

    def kill(self):
        self.process.send_signal(signal.SIGSTOP)  # so that it starts no more children
        for child in children_of(self.process.pid):
            os.kill(child, signal.SIGKILL)
        self.stop(signal.SIGKILL)


class Redis:
    """It saves nothing, so it is empty each time it starts."""

    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        atexit.register(self.kill)
        self.start()

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen([find("redis-server"), *options], stdout=subprocess.DEVNULL)
        wait_until(self._is_listening)

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def kill(self):
        self.process.kill()
        self.process.wait()


@cache
def postgresql():
    """The URL of a database on a server with nothing else in it."""
    return PostgreSQL().url


def new_postgresql_database():
    import psycopg

    name = f"site_{time.time_ns()}"
    with psycopg.connect(postgresql(), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return postgresql().removesuffix("postgres") + name


def new_redis():
    return Redis().url
