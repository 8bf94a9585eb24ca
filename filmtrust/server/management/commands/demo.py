from argparse import ArgumentParser
from typing import Any

from filmtrust.community.simulation import add_simulation, has_simulation, open_demo_account, remove_simulation
from filmtrust.server.commands import SiteCommand
from filmtrust.server.preparation import prepare_site


class Command(SiteCommand):
    help = "Adds a simulated community, and prints how to sign in as one of its members."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--remove", action="store_true", help="remove it, and everything that it shaped")

    def handle(self, *args: Any, remove: bool, **options: Any) -> None:
        prepare_site()
        if remove and not has_simulation():
            self.say("There is no simulated community to remove.")
        elif remove:
            remove_simulation()
            self.finish_build()
            self.stdout.write("The simulated community is gone.")
        else:
            add_simulation()
            self.finish_build()
            username, password = open_demo_account()
            self.stdout.write("The simulated community is ready. With `filmtrust serve` running, sign in with")
            self.stdout.write(f"  username: {username}\n  password: {password}")
