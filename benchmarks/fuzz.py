"""Fuzzes every reader with spoilt samples, and follows what it accepts into the database.

With TEST_DATABASE=postgresql, that is a PostgreSQL server of its own. It exits with 1 if it finds a fault.
"""

import argparse
import os
import resource
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path

import django

from benchmarks.data import print_table

READING_SECONDS = 0.5
FOLLOWING_SECONDS = 4
MEMORY = 3 * 2**30


def fuzz(target, seeds, seconds, following):
    """Counts of what happened, and the first seed and error for each place that failed."""
    from tests.fuzzing.trials import TooSlow, accepts, follows, spoilt

    for files in target.samples():  # which also warms up whatever is loaded on first use
        assert accepts(target.read, files, 60), list(files)
    assert not target.follow or follows(target, files, 60)
    tally, faults, start, followed_for = Counter(), {}, processor_time(), 0
    while (spent := processor_time() - start) < seconds:
        files = spoilt(target, seed := next(seeds))
        tally["Inputs"] += 1
        try:
            if accepts(target.read, files, READING_SECONDS):
                tally["Accepted"] += 1
                if target.follow and followed_for <= following * spent:
                    tally["Followed"] += 1
                    followed_for -= processor_time()
                    try:
                        follows(target, files, FOLLOWING_SECONDS)
                    finally:
                        followed_for += processor_time()
        except (Exception, TooSlow) as error:
            faults.setdefault(place_of(error), (seed, error))
    return tally, faults


def processor_time():
    """With that of the processes that open workbooks."""
    return time.process_time() + sum(os.times()[2:4])


def place_of(error):
    frames = traceback.extract_tb(error.__traceback__)
    ours = [
        frame for frame in frames if {"filmtrust", "recommender"} & set(Path(os.path.relpath(frame.filename)).parts)
    ]
    frame = (ours or frames)[-1]
    return f"{type(error).__name__} at {os.path.relpath(frame.filename)}:{frame.lineno}"


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.test.utils import setup_test_environment

    from filmtrust.server.preparation import prepare_site
    from tests.fuzzing.targets import TARGETS
    from tests.fuzzing.trials import save, spoilt

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reader", action="append", choices=TARGETS, help="default: all")
    parser.add_argument("--seconds", type=float, default=10, help="of processor time for each reader")
    parser.add_argument("--following", type=float, default=0.5, help="the share of it for the database")
    parser.add_argument("--seed", type=int, default=0, help="that of the first input")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save the files of each fault there")
    options = parser.parse_args()
    setup_test_environment()
    prepare_site()
    with suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    rows = []
    for name in options.reader or TARGETS:
        tally, faults = fuzz(TARGETS[name], count(options.seed), options.seconds, options.following)
        rows.append([name, *(f"{tally[column]:,}" for column in ("Inputs", "Accepted", "Followed")), len(faults)])
        for place, (seed, error) in faults.items():
            print(f"{name}, seed {seed}: {place}: {str(error)[:200]!a}", file=sys.stderr)
            if options.keep:
                (folder := options.keep / f"{name} {seed}").mkdir(parents=True, exist_ok=True)
                save(spoilt(TARGETS[name], seed), folder)
    print_table(["Reader", "Inputs", "Accepted", "Followed", "Faults"], rows)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024:,} MB")
    return any(row[-1] for row in rows)


if __name__ == "__main__":
    sys.exit(main())
