from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from filmtrust.core.errors import RefusedError
from filmtrust.server.commands import SiteCommand
from filmtrust.server.preparation import prepare_site
from filmtrust.server.running import LOOPBACK, setup_link


class Command(SiteCommand):
    help = "Prints the link that creates the first admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="the site's port, if FILMTRUST_SITE_URL is not set")

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        prepare_site()
        if not (link := setup_link(settings.SITE_URL or f"http://{LOOPBACK}:{port}")):
            raise RefusedError("The site has an admin already. `filmtrust reset_link NAME` lets one back in.")
        self.stdout.write(link)
