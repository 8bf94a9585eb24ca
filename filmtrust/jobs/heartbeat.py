"""Workers show that they are alive by touching a file for each of their queues.

The beat has a thread of its own, so it goes on through a long job, and its timing says nothing about the work.
"""

import threading
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings

INTERVAL = timedelta(seconds=5)
LONGEST_SILENCE = 4 * INTERVAL


def beat(queues: Collection[str]) -> None:
    for queue in queues:
        with suppress(OSError):  # the silence will be reported
            _file(queue).touch()


def keep_beating(queues: Collection[str]) -> threading.Event:
    """Beats until this process ends, or the event is set."""
    stop = threading.Event()

    def run() -> None:
        while not stop.wait(INTERVAL.total_seconds()):
            beat(queues)

    beat(queues)
    threading.Thread(target=run, daemon=True).start()
    return stop


def last_beat(queue: str) -> datetime | None:
    try:
        return datetime.fromtimestamp(_file(queue).stat().st_mtime, UTC)
    except OSError:
        return None


def _file(queue: str) -> Path:
    return Path(settings.DATA_DIR, f"{queue}.heartbeat")
