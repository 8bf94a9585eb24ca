"""Many members at once, with no pauses and one request in ten a write. What they write stays on a kept site.

Without --database, each site is tried on both. The load comes from the same machine.
"""

import sys

import numpy as np

from benchmarks.data import print_table
from benchmarks.sites import opened, parser

TROUBLES = ("database is locked", "deadlock detected", "Traceback")


def measure(site, members, seconds):
    """A row of the table, and whether all went well."""
    site.call("benchmarks.visits.crowd:furnish", members)
    reads, writes, errors, took = site.call("benchmarks.visits.crowd:gather", site.serve_idle().port, members, seconds)
    troubles = [site.log.count(trouble) for trouble in TROUBLES]
    for error, count in errors.most_common():
        print(f"{site.name}: {count} × {error}", file=sys.stderr)
    if any(troubles):
        print(site.log[-5000:], file=sys.stderr)
    every = reads + writes
    times = (f"{value * 1000:.0f} ms" for value in (*np.percentile(every, [50, 99]), np.percentile(writes or 0, 99)))
    row = [site.kind, site.engine, len(every), f"{len(every) / took:.0f}", *times, errors.total(), *troubles]
    return row, not errors and not any(troubles)


def main():
    made = parser(__doc__, sets=["simulated"])
    made.add_argument("--members", type=int, default=50)
    made.add_argument("--seconds", type=float, default=300)
    options, results = made.parse_args(), []
    for name in options.sets:
        for database in [options.database] if options.database else ["sqlite", "postgresql"]:
            with opened(name, options.keep, options.data, database, options.scale) as site:
                results.append(measure(site, options.members, options.seconds))
    header = ["Site", "Database", "Requests", "A second", "p50", "p99", "p99 of writes", "Errors"]
    print_table([*header, *(f"“{trouble}”" for trouble in TROUBLES)], [row for row, _ in results])
    sys.exit(not all(is_well for _, is_well in results))


if __name__ == "__main__":
    main()
