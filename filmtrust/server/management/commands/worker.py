from argparse import ArgumentParser
from typing import Any

from filmtrust.core.errors import RefusedError
from filmtrust.jobs.celery import QUEUES
from filmtrust.server.processes import workers
from filmtrust.server.running import RunningCommand


class Command(RunningCommand):
    help = "Migrates, then runs a worker process for each queue until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queues", nargs="*", metavar="QUEUE", default=QUEUES, help=f"default: {' '.join(QUEUES)}")

    def handle(self, *args: Any, queues: list[str], **options: Any) -> None:
        if unknown := set(queues) - set(QUEUES):
            raise RefusedError(f"There is no queue named “{min(unknown)}”. Choose from {', '.join(QUEUES)}.")
        self.keep_running(workers(queues), f"Working on: {', '.join(queues)}.")
