from argparse import ArgumentParser
from typing import Any

from filmtrust.accounts.second_factor import clear_second_factor
from filmtrust.accounts.selectors import get_member
from filmtrust.server.commands import SiteCommand
from filmtrust.server.preparation import prepare_site


class Command(SiteCommand):
    help = "Turns off a member's two-factor sign-in. The member is shown that it was done."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the member's username")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        prepare_site()
        clear_second_factor(get_member(name), by=None)
        self.stdout.write(f"{name} can now sign in without a code.")
