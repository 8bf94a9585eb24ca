"""A real site, run as its users run it. The benchmarks use it too."""

import http.client
import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.servers import children_of, wait_until

MANAGE = Path(__file__).resolve().parents[2] / "manage.py"
SITE_VARIABLES = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "FILMTRUST_")
TITLES = {"web server": "granian filmtrust", "scheduler": "celery beat"} | {
    f"{queue} worker": f"celeryd: {queue}" for queue in ("members", "site", "errands")
}
NO_SERVICES = {f"FILMTRUST_{service}_URL": "none://" for service in ("WIKIDATA", "TMDB", "TMDB_IMAGES", "CATALOGUE")}


class LiveSite:
    def __init__(self, folder, command=(sys.executable, MANAGE), **variables):
        self.folder, self.command, self.process = Path(folder), list(command), None
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(SITE_VARIABLES)}
        self.environment = inherited | NO_SERVICES | {"FILMTRUST_DATA_DIR": str(self.folder / "data"), **variables}

    def run(self, *arguments, check=True):
        command = [*self.command, *map(str, arguments)]
        result = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)
        assert not check or result.returncode == 0, result.stderr
        return result

    def serve(self, port=0):
        with (self.folder / "log").open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(port)],
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        wait_until(lambda: "running at" in self.log or self.process.poll() is not None, seconds=60)
        assert "running at" in self.log, self.log
        self.url, port = re.search(r"running at (http://\S+:(\d+))/", self.log).groups()
        self.port = int(port)
        assert Api(self.port).send("GET", "/healthz")[0] == 200
        return self

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def setup_link(self):
        return re.search(r"http\S+/setup/\S+", self.log)[0]

    def processes(self):
        """The title of each live process in the site's group, by its id."""
        rows = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,pgid=,stat=,args="], text=True).splitlines()
        fields = (row.split(maxsplit=3) for row in rows)
        return {int(row[0]): row[3] for row in fields if int(row[1]) == self.process.pid and row[2][0] != "Z"}

    def pid_of(self, part):
        """Waits for a process that is named in `TITLES`, or for a "web worker" under the web server."""

        def find():
            parent = self.pid_of("web server") if part == "web worker" else self.process.pid
            titles, wanted = self.processes(), TITLES.get(part, TITLES["web server"])
            return next((pid for pid in children_of(parent) if wanted in titles.get(pid, "")), None)

        return wait_until(find, pause=0.05)

    def database(self):
        """A connection that goes round the site."""
        if address := self.environment.get("DATABASE_URL"):
            import psycopg

            return closing(psycopg.connect(address, autocommit=True))
        return closing(sqlite3.connect(self.folder / "data/filmtrust.sqlite3", timeout=30, isolation_level=None))

    def query(self, statement):
        with self.database() as database:
            return database.execute(statement).fetchall()

    def work_in_hand(self):
        """The id, lease and due time of each job that is running, failing, or due within a few seconds."""
        soon = f"{datetime.now(UTC) + timedelta(seconds=5):%F %T}+00"
        return self.query(f"SELECT id, lease, due_at FROM jobs_job WHERE attempts > 0 OR due_at < '{soon}'")

    def is_idle(self):
        return not self.work_in_hand()

    def api(self, username):
        return Api(self.port, self.run("api_token", username).stdout.strip())

    def stop(self):
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class Api:
    def __init__(self, port, token=None, **headers):
        self.port = port
        self.headers = {"Content-Type": "application/json", **headers}
        if token:
            self.headers["Authorization"] = f"Bearer {token}"

    def send(self, method, path, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path, body and json.dumps(body), self.headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def call(self, method, path, **body):
        status, content = self.send(method, f"/api/v1/{path}", body or None)
        assert status < 300, (status, content)
        return json.loads(content or "null")

    def when_fresh(self, path="recommendations/", seconds=30, pause=0.02):
        return wait_until(lambda: (reply := self.call("GET", path))["fresh"] and reply, seconds, pause)["results"]
