"""A full build with every member's picks: its time and memory on a served site, or how it scales over workers.

With --workers, each is pinned to one core and has a data folder of its own, so that they share only PostgreSQL, Redis
and the stored files. "Result" is a digest of the snapshot and of everyone's picks. It needs Linux.
"""

import hashlib
import os
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from benchmarks.data import print_table
from benchmarks.sites import chosen, parser, query
from tests.live.site import LiveSite
from tests.servers import wait_until

LEFT = "SELECT DISTINCT kind FROM jobs_job WHERE kind IN ('build', 'step', 'pick')"
WORKING = "SELECT 1 FROM jobs_heartbeat"


def memory(processes):
    """The sum of their proportional shares, in MB. It counts a mapped snapshot once."""
    total = 0
    for process in processes:
        with suppress(OSError, IndexError):
            total += int(Path(f"/proc/{process}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
    return total / 1024


def timed_build(site, processes):
    """The seconds to the snapshot and to the last pick, the peak memory, and the result."""
    site.call("filmtrust.recommendations.services:request_build")
    start, built, peak = time.perf_counter(), None, 0
    while left := {kind for (kind,) in query(site, LEFT)}:
        built = built or (left == {"pick"} and time.perf_counter() - start)
        peak = max(peak, memory(processes()))
        time.sleep(0.5)
    seconds = time.perf_counter() - start
    [(key,)] = query(site, "SELECT key FROM recommendations_build ORDER BY id DESC LIMIT 1")
    [file] = (site.home / "data/snapshots").glob(f"{str(key)[:8]}*")
    with file.open("rb") as snapshot:
        digest = hashlib.file_digest(snapshot, "sha256")
    outlooks = query(site, "SELECT picks FROM recommendations_outlook ORDER BY member_id")
    for (picks,) in outlooks:
        digest.update(picks)
    return f"{len(outlooks):,}", f"{built or 0:.0f} s", seconds, f"{peak:,.0f} MB", digest.hexdigest()[:10]


def on_workers(site, count):
    shared = site.environment | {"FILMTRUST_STORAGE_DIR": str(site.home / "data")}
    shared["FILMTRUST_SECRET_KEY"] = (site.home / "data/secret_key").read_text().strip()
    query(site, "DELETE FROM jobs_job")
    with ExitStack() as stack:
        machines = []
        for core in sorted(os.sched_getaffinity(0))[:count]:
            query(site, "DELETE FROM jobs_heartbeat")
            machine = stack.enter_context(LiveSite(site.folder))
            machine.process = subprocess.Popen(
                ["taskset", "--cpu-list", str(core), *site.command, "worker", "site"],
                env=shared | {"FILMTRUST_DATA_DIR": str(site.folder / f"machine-{core}")},
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )
            machines.append(machine)
            wait_until(lambda: query(site, WORKING), seconds=60, pause=0.2)
        return timed_build(site, lambda: [process for machine in machines for process in machine.processes()])


def main():
    made = parser(__doc__, ["epinions", "douban"])
    made.add_argument("--workers", nargs="+", type=int, metavar="N", help="numbers of single-core workers to compare")
    options, rows = made.parse_args(), []
    options.database = "postgresql" if options.workers else options.database
    for site in chosen(options):
        if options.workers:
            runs = {f"{count} single-core": on_workers(site, count) for count in options.workers}
        else:
            query(site, "DELETE FROM jobs_job")
            runs = {"`serve`": timed_build(site.serve(), site.processes)}
        first = next(iter(runs.values()))[2]
        for workers, (members, built, seconds, peak, result) in runs.items():
            rows.append(
                [site.name, workers, members, built, f"{seconds:.0f} s", f"{first / seconds:.2f}", peak, result]
            )
    print_table(["Site", "Workers", "Members", "Snapshot", "With picks", "Speed-up", "Peak memory", "Result"], rows)


if __name__ == "__main__":
    main()
