from typing import Any

from filmtrust.server.processes import scheduler
from filmtrust.server.running import RunningCommand


class Command(RunningCommand):
    help = "Migrates, then runs the scheduler until stopped."

    def handle(self, *args: Any, **options: Any) -> None:
        self.keep_running(scheduler(), "The scheduler is running.")
