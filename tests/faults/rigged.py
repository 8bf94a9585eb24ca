"""The `filmtrust` command, with a short lease, and with traps that a test can set for a kind of job.

A trap is a file named after the kind, in the folder `traps`. The first worker to meet `KIND.computed` or `KIND.saving`
puts its process id in `sprung`, and waits there until that is deleted. While `KIND.throws` exists, the job throws.
A trap for a step has the next build go in steps, as a large site's does.
"""

import os
import time
from datetime import timedelta
from pathlib import Path

import django

TRAPS = Path("traps")


def _wait_if_trapped(name):
    try:
        (TRAPS / name).unlink()
    except FileNotFoundError:
        return
    (TRAPS / "sprung").write_text(str(os.getpid()))
    while (TRAPS / "sprung").exists():
        time.sleep(0.02)


def _trapped(kind, handler):
    from filmtrust.recommendations import build

    fewest_to_share = build.FEWEST_TO_SHARE

    def handle(subject):
        if (TRAPS / f"{kind}.throws").exists():
            raise ZeroDivisionError
        if kind == "build":
            build.FEWEST_TO_SHARE = 0 if any(TRAPS.glob("step.*")) else fewest_to_share
        save = handler(subject)
        _wait_if_trapped(f"{kind}.computed")
        return lambda: (save(), _wait_if_trapped(f"{kind}.saving"))

    return handle


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "filmtrust.settings"
    django.setup()
    from filmtrust import cli
    from filmtrust.jobs import leases, runner

    leases.LEASE = timedelta(seconds=1.5)
    runner.FIRST_RETRY = timedelta(seconds=0.1)
    for kind, handler in runner._handlers.items():
        runner.handle(kind, _trapped(kind, handler))
    cli.main()


if __name__ == "__main__":
    main()
