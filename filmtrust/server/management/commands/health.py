from argparse import ArgumentParser
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Any

from django.db import DatabaseError

from filmtrust.core.commands import Command as BaseCommand
from filmtrust.core.errors import RefusedError
from filmtrust.jobs.heartbeat import SCHEDULER, has_beaten_lately
from filmtrust.jobs.models import Queue

PARTS = ("web", SCHEDULER, *Queue.values)


class Command(BaseCommand):
    help = "Fails unless these parts of the site are alive on this machine."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("parts", nargs="*", metavar="PART", default=PARTS, help=f"default: {' '.join(PARTS)}")
        parser.add_argument("--host", default="127.0.0.1", help="the web server's; default: 127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="the web server's; default: 8000")

    def handle(self, *args: Any, parts: list[str], host: str, port: int, **options: Any) -> None:
        if unknown := set(parts) - set(PARTS):
            raise RefusedError(f"There is no part named “{min(unknown)}”. Choose from {', '.join(PARTS)}.")
        try:
            silent = [one for one in parts if not (_answers(host, port) if one == "web" else has_beaten_lately(one))]
        except DatabaseError:
            raise RefusedError("The database does not answer, or is not set up yet.") from None
        if silent:
            raise RefusedError(f"No sign of life from: {', '.join(silent)}.")
        self.stdout.write("ok")


def _answers(host: str, port: int) -> bool:
    try:
        with closing(HTTPConnection(host, port, timeout=5)) as server:
            server.request("GET", "/healthz")
            return server.getresponse().status == 200
    except (OSError, HTTPException, OverflowError, UnicodeError):
        return False
