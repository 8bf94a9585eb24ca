from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from filmtrust.accounts.selectors import get_member
from filmtrust.accounts.services import issue_reset_link
from filmtrust.server.commands import SiteCommand
from filmtrust.server.preparation import prepare_site


class Command(SiteCommand):
    help = "Prints a link where a member can choose a new password. The member is shown that it was made."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the member's username")
        parser.add_argument("--port", type=int, default=8000, help="the site's port, if FILMTRUST_SITE_URL is not set")

    def handle(self, *args: Any, name: str, port: int, **options: Any) -> None:
        prepare_site()
        path = issue_reset_link(get_member(name), by=None)
        self.stdout.write((settings.SITE_URL or f"http://127.0.0.1:{port}") + path)
