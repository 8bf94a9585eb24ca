from argparse import ArgumentParser
from typing import Any

from filmtrust.accounts.selectors import get_member
from filmtrust.accounts.services import issue_api_token
from filmtrust.server.commands import SiteCommand
from filmtrust.server.preparation import prepare_site


class Command(SiteCommand):
    help = "Prints a new API token for a member. The member is shown that it was made."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the member's username")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        prepare_site()
        self.stdout.write(issue_api_token(get_member(name), by=None))
