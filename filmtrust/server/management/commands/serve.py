import errno
import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.urls import reverse

from filmtrust.community.membership import setup_token
from filmtrust.core.errors import RefusedError
from filmtrust.server.commands import SiteCommand
from filmtrust.server.preparation import prepare_site
from filmtrust.server.processes import site_processes
from filmtrust.server.supervisor import Supervisor

HOST = "127.0.0.1"


class Command(SiteCommand):
    help = "Migrates, then runs the web server, the workers and the scheduler until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes any free one")

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        with _claim(port) as held:
            port = held.getsockname()[1]
            prepare_site()
            processes = site_processes(HOST, port)
        address = settings.SITE_URL or f"http://{HOST}:{port}"
        token = setup_token()
        with Supervisor(processes) as supervisor:
            if supervisor.watch(until=lambda: _is_listening(port)):
                if os.geteuid() == 0:
                    self.say("The site is running as root. An ordinary user is safer.")
                self.say(f"Data is kept in {settings.DATA_DIR}. Press Ctrl-C to stop.")
                self.stdout.write(f"FilmTrust is running at {address}/")
                if token:
                    self.stdout.write(f"Create the first admin here, once: {address}{reverse('setup', args=[token])}")
                self.stdout.flush()
                supervisor.watch()
        self.say("Stopped.")


def _claim(port: int) -> socket.socket:
    """Holds a port while the site gets ready. Granian itself would share one with another site, and not say."""
    if not 0 <= port <= 65535:
        raise RefusedError(f"A port is a number from 0 to 65535, not {port}.")
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "is already in use" if error.errno == errno.EADDRINUSE else "is not open to this user"
        raise RefusedError(f"Port {port} {cause}. Choose another with --port N, or `make run PORT=N`.") from error


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
