"""Runs docker-compose.yml's own commands as plain processes on loopback, behind the docs' nginx example.

Only hosts, ports and paths are swapped. `_create_database` does what PostgreSQL's image does on its first start.
"""

import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import yaml

from tests.live.site import MANAGE, NO_SERVICES, SITE_VARIABLES
from tests.servers import find, free_port, wait_until

ROOT = MANAGE.parent
HOST = "films.example.org"
SECRETS = ("FILMTRUST_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD")
NOT_ROOT = "nobody" if os.geteuid() == 0 else None


def read_compose(env_file):
    def fill(match):
        name, operator, otherwise = match.groups()
        assert env_file.get(name) or operator == "-", otherwise
        return env_file.get(name) or otherwise

    return yaml.safe_load(re.sub(r"\$\{(\w+):([?-])([^}]*)}", fill, (ROOT / "docker-compose.yml").read_text()))


class Stack:
    def __init__(self, folder):
        self.folder, self.processes = Path(folder), {}
        self.folder.chmod(0o755)
        self.ports = {name: free_port() for name in ("8000", "5432", "6379", "https", "bare")}
        self.url = f"https://{HOST}:{self.ports['https']}"
        self.env_file = {"FILMTRUST_SITE_URL": self.url, "EMAIL_URL": f"filemail:///{self.folder}/mail", **NO_SERVICES}
        self.env_file |= {name: secrets.token_hex(32) for name in SECRETS}
        self.services = read_compose(self.env_file)["services"]

    def up(self):
        """The site's parts all start together, and before their servers."""
        for name in ("web", "worker", "worker-2", "scheduler"):
            self.start(name)
        self._create_database()
        self._start_nginx()
        wait_until(lambda: "Waiting" in self.log("web"), seconds=90)
        self.start("postgres")
        self.start("redis")
        wait_until(lambda: "running at" in self.log("web") or self.processes["web"].poll() is not None, seconds=120)
        for name in self.services:
            wait_until(lambda name=name: self.is_healthy(name), seconds=60, pause=0.3)

    def start(self, name):
        command = self.services[name.partition("-")[0]]["command"]
        self._spawn(name, self._command(command), **self._container(name))

    def stop(self, name):
        process = self.processes.pop(name)
        process.send_signal(signal.SIGINT if name == "postgres" else signal.SIGTERM)  # as each image asks
        return process.wait(20)

    def run(self, name, *command, **variables):
        options = self._container(name)
        options["env"] |= variables
        return subprocess.run(self._command(command), capture_output=True, text=True, timeout=90, **options)

    def is_healthy(self, name):
        return self.run(name, *self.services[name]["healthcheck"]["test"][1:]).returncode == 0

    def variable(self, name):
        return self._container("web")["env"][name]

    def log(self, name="*"):
        return "".join(path.read_text() for path in self.folder.glob(f"{name}.log"))

    def down(self):
        for name, process in self.processes.items():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGQUIT if name == "postgres" else signal.SIGKILL)
            process.wait()

    def _spawn(self, name, command, **options):
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True, **options)

    def _command(self, words):
        program = [sys.executable, MANAGE] if words[0] == "filmtrust" else [find(words[0])]
        where = ["--bind", "127.0.0.1", "--port", "6379"] if words[0] == "redis-server" else []
        where += ["-h", "127.0.0.1", "-k", ""] if words[0] == "postgres" else []
        return [*program, *map(self._swapped, [*words[1:], *where])]

    def _container(self, name):
        service = self.services[name.partition("-")[0]]
        variables = dict(service["environment"])
        if "build" in service:
            image = dict(re.findall(r"^ENV (?!PATH)(\w+)=(.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE))
            variables = image | self.env_file | variables
            variables["FILMTRUST_DATA_DIR"] = str(self.folder / name)  # no other container sees it
        elif name == "postgres":
            variables |= {"PGDATA": str(self.folder / "database"), "PGPORT": "5432"}
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(SITE_VARIABLES)}
        swapped = {key: self._swapped(value) for key, value in variables.items()}
        return {"env": inherited | swapped, "cwd": self.folder, "user": NOT_ROOT if name == "postgres" else None}

    def _swapped(self, text):
        text = re.sub(r"(?<=@)(postgres|redis)(?=:)|^0\.0\.0\.0$", "127.0.0.1", str(text))
        text = re.sub(r"\b(8000|5432|6379)\b", lambda port: str(self.ports[port[0]]), text)
        return text.replace(self.services["web"]["volumes"][0].partition(":")[2], str(self.folder / "storage"))

    def _create_database(self):
        given, password = self.services["postgres"]["environment"], self.folder / "password"
        password.write_text(given["POSTGRES_PASSWORD"])
        (self.folder / "database").mkdir()
        if NOT_ROOT:
            shutil.chown(self.folder / "database", NOT_ROOT)
        options = {"check": True, "capture_output": True, "text": True, **self._container("postgres")}
        access = [f"--username={given['POSTGRES_USER']}", f"--pwfile={password}", "--auth=scram-sha-256"]
        subprocess.run([find("initdb"), *access, "--encoding=UTF8", "--locale=C", "--no-sync"], **options)
        creation = f"CREATE DATABASE {given['POSTGRES_DB']}"
        subprocess.run([find("postgres"), "--single", "-F", "postgres"], input=creation, **options)

    def _start_nginx(self):
        """On the port "bare", it passes neither Host nor X-Forwarded-Proto."""
        files = ["-keyout", self.folder / f"{HOST}.key", "-out", self.folder / f"{HOST}.crt"]
        request = ["req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
        subprocess.run(["openssl", *request, "-subj", f"/CN={HOST}", *files], check=True, capture_output=True)
        example = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deploying.md").read_text(), re.DOTALL)[1]
        example = self._swapped(example).replace("/etc/ssl", str(self.folder))
        servers = {"https": example, "bare": re.sub(r"proxy_set_header (Host|X-Forwarded-Proto) .*", "", example)}
        blocks = [text.replace("listen 443", f"listen 127.0.0.1:{self.ports[name]}") for name, text in servers.items()]
        blocks += [f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")]
        config = self.folder / "nginx.conf"
        config.write_text(f"daemon off; pid nginx.pid; events {{}} http {{ access_log off; {' '.join(blocks)} }}")
        self._spawn("nginx", [find("nginx"), "-p", self.folder, "-c", config, "-e", "stderr"])
