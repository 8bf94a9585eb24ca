"""What `serve` shares with `web`, `worker` and `scheduler`, which each run one part of a site."""

import errno
import os
import socket
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.urls import get_resolver, reverse
from kombu import Queue as BrokerQueue

from filmtrust.community.membership import setup_token
from filmtrust.core.commands import Command
from filmtrust.core.errors import RefusedError
from filmtrust.core.logs import log_uncaught_errors
from filmtrust.jobs.celery import QUEUES, app
from filmtrust.server.peers import among_peers, check_redis
from filmtrust.server.preparation import our_turn, prepare_site
from filmtrust.server.processes import Processes, web_server
from filmtrust.server.supervisor import Supervisor

LOOPBACK = "127.0.0.1"
PATIENCE_SECONDS = 30


class RunningCommand(Command):
    @contextmanager
    def ready(self) -> Iterator[None]:
        log_uncaught_errors()
        check_redis()
        prepare_site(PATIENCE_SECONDS)
        with among_peers():
            _warm_up()
            if os.geteuid() == 0:
                self.say("The site is running as root. An ordinary user is safer.")
            yield

    def keep_running(self, processes: Processes, news: str) -> None:
        """A lone process is this one, and whatever started it is left to restart it."""
        with self.ready():
            self.say(news)
            if len(processes) == 1:
                processes.popitem()[1]()
            else:
                with Supervisor(processes) as supervisor:
                    supervisor.watch()


class WebCommand(RunningCommand):
    beside: Processes = {}

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default=LOOPBACK, help=f"the IP address to listen on; default: {LOOPBACK}")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes any free one")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        host = LOOPBACK if host == "localhost" else host
        with _claim(host, port) as held, self.ready():
            port = held.getsockname()[1]
            address = settings.SITE_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"
            link = setup_link(address)
            held.close()
            with Supervisor(web_server(host, port) | self.beside) as supervisor:
                if supervisor.watch(until=lambda: _is_listening(host, port)):
                    self.say(f"Listening on {host}, port {port}, with data in {settings.DATA_DIR}. Ctrl-C stops it.")
                    self._announce(address, link)
                    supervisor.watch()
        self.say("Stopped.")

    def _announce(self, address: str, link: str | None) -> None:
        self.stdout.write(f"FilmTrust is running at {address}/")
        if link and (self.stdout.isatty() or not settings.IS_PUBLIC):
            self.stdout.write(f"Create the first admin here, once: {link}")
        elif link:  # whoever could read the log could take the site
            self.stdout.write("There is no admin yet. `filmtrust setup_link` prints the link that creates one.")
        self.stdout.flush()


def setup_link(address: str) -> str | None:
    token = setup_token()
    return token and address + reverse("setup", args=[token])


def _warm_up() -> None:
    """Does once, before any fork, what each process would repeat or race to do."""
    get_resolver().check()
    if not settings.REDIS_URL:
        with our_turn(), app.connection_for_write() as broker:
            for queue in QUEUES:
                BrokerQueue(queue).declare(channel=broker.default_channel)


def _claim(host: str, port: int) -> socket.socket:
    """Holds a port while the site gets ready. Granian itself would share one with another site, and not say."""
    if not 0 <= port <= 65535:
        raise RefusedError(f"A port is a number from 0 to 65535, not {port}.")
    try:
        address = ip_address(host)
    except ValueError:
        raise RefusedError(f"--host takes an IP address, such as 0.0.0.0 for all, not “{host}”.") from None
    if not address.is_loopback and settings.DEBUG:
        raise RefusedError(f"FILMTRUST_DEBUG shows secrets to anyone who can reach {host}. Unset it.")
    if not address.is_loopback and not settings.SITE_URL:
        raise RefusedError(f"To listen on {host}, set FILMTRUST_SITE_URL to the address that members will use.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if address.version == 6 else socket.AF_INET)
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise RefusedError(f"This machine has no address {host}. Choose another with --host.") from error
        cause = "is already in use" if error.errno == errno.EADDRINUSE else "is not open to this user"
        raise RefusedError(f"Port {port} {cause}. Choose another with --port N, or `make run PORT=N`.") from error


def _is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True
