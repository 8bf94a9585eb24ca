"""A private PostgreSQL and Redis in a folder, with their ordinary settings. They run on loopback until stopped."""

import os
import shutil
import subprocess
from contextlib import suppress

import redis

from tests.servers import find, free_port, wait_until

USER = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root


class Servers:
    def __init__(self, folder):
        self.cluster, self.folder = folder / "postgresql", folder
        self.socket = folder / "redis.socket"

    def start(self):
        """Starts what is not running, and returns the variables that lead a site to both."""
        return {"DATABASE_URL": self._postgresql(), "REDIS_URL": self._redis()}

    def stop(self):
        if (self.cluster / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "-m", "fast", check=False)
        if self._redis_port():
            redis.Redis(unix_socket_path=str(self.socket), retry=None).shutdown(nosave=True)

    def _run(self, program, *arguments, check=True):
        command = [find(program), "-D", self.cluster, *arguments]
        return subprocess.run(command, user=USER, cwd="/", check=check, stdout=subprocess.DEVNULL).returncode

    def _postgresql(self):
        if not (self.cluster / "PG_VERSION").exists():
            self.cluster.mkdir(exist_ok=True)
            if USER:
                shutil.chown(self.cluster, USER)
            self._run("initdb", "--username=filmtrust", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8")
        if self._run("pg_ctl", "status", check=False):
            options = f"-p {free_port()} -h 127.0.0.1 -k ''"
            self._run("pg_ctl", "start", "-t", "600", "-l", self.cluster / "log", "-o", options)
        port = (self.cluster / "postmaster.pid").read_text().splitlines()[3]
        return f"postgres://filmtrust@127.0.0.1:{port}/postgres"

    def _redis(self):
        if not self._redis_port():
            options = ["--port", str(free_port()), "--bind", "127.0.0.1", "--unixsocket", self.socket]
            background = ["--daemonize", "yes", "--dir", self.folder, "--pidfile", self.folder / "redis.pid"]
            subprocess.run([find("redis-server"), *options, *background], check=True, stdout=subprocess.DEVNULL)
        return f"redis://127.0.0.1:{wait_until(self._redis_port)}/0"

    def _redis_port(self):
        """Asked through the folder's own socket, as a remembered port may have gone to another server."""
        with suppress(redis.ConnectionError), redis.Redis(unix_socket_path=str(self.socket), retry=None) as server:
            return server.config_get("port")["port"]
