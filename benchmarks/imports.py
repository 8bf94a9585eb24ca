"""Loading a simulated IMDb catalogue, then importing ratings by title while another member uses the site."""

import argparse
import subprocess
import sys
import tempfile
import threading
import time

import numpy as np
import requests

from benchmarks.catalogues import letterboxd_ratings, simulated_films, write_imdb
from benchmarks.data import print_table
from benchmarks.sites import query
from tests.live.site import LiveSite
from tests.servers import wait_until

# A child starts with its parent's peak, so the command is run from a small process.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def timed(site, *arguments):
    """A command's seconds, and its peak memory in MB."""
    start = time.perf_counter()
    command = [sys.executable, "-c", PEAK, *site.command, *map(str, arguments)]
    kilobytes = subprocess.run(command, env=site.environment, capture_output=True, check=True).stdout
    return time.perf_counter() - start, int(kilobytes) / 1024


def import_by_api(site, client, text):
    start = time.perf_counter()
    headers = {"Authorization": client.headers["Authorization"]}
    job = requests.post(f"{site.url}/api/v1/imports/", files={"file": text}, headers=headers, timeout=60).json()
    wait_until(lambda: client.call("GET", f"imports/{job['id']}/")["status"] == "done", 600, 0.05)
    return time.perf_counter() - start


def bystander(client, until):
    """The seconds of each page that another member reads, and from each of their ratings to fresh picks."""
    reads, changes = [], []
    while not until(len(reads)):
        start = time.perf_counter()
        client.call("GET", "recommendations/")
        reads.append((middle := time.perf_counter()) - start)
        client.call("PUT", "ratings/1/", stars=1 + len(reads) % 4, private=True)
        client.when_fresh()
        changes.append(time.perf_counter() - middle)
        time.sleep(0.2)
    return [f"{1000 * np.median(seconds):.0f} / {1000 * max(seconds):.0f} ms" for seconds in (reads, changes)]


def settle(site):
    """Waits for the build that an import asks for, and leaves out the refreshes of members who are not visiting."""
    query(site, "UPDATE jobs_job SET due_at = '2000-01-01' WHERE kind = 'build' AND due_at IS NOT NULL")
    wait_until(lambda: not query(site, "SELECT 1 FROM jobs_job WHERE kind IN ('spread', 'build')"), 600)
    query(site, "DELETE FROM jobs_job")


def measure(size, counts):
    films = simulated_films(size)
    with tempfile.TemporaryDirectory() as scratch, LiveSite(scratch) as site:
        folder = write_imdb(site.folder / "imdb", films)
        loads = [(name, *timed(site, "load_catalogue", folder)) for name in ("first", "again")]
        print_table(
            [f"Loading {size:,} titles", "Time", "Peak memory"],
            [(name, f"{s:.0f} s", f"{mb:.0f} MB") for name, s, mb in loads],
        )
        site.run("demo")
        names = iter(name for (name,) in query(site, "SELECT username FROM accounts_member ORDER BY id DESC"))
        other, rows = site.serve().api(next(names)), []
        rows.append(("none", "", "", *bystander(other, lambda done: done == 20)))
        for count in counts:
            (file := site.folder / "ratings.csv").write_text(letterboxd_ratings(films, count, seed=count))
            settle(site)
            command, _ = timed(site, "import_history", file, "--member", next(names))
            settle(site)
            alone = import_by_api(site, site.api(next(names)), letterboxd_ratings(films, count, seed=count + 1))
            settle(site)
            upload = (site, site.api(next(names)), letterboxd_ratings(films, count, seed=count + 2))
            (thread := threading.Thread(target=import_by_api, args=upload)).start()
            rows.append(
                (
                    f"{count:,}",
                    f"{alone:.1f} s",
                    f"{command:.1f} s",
                    *bystander(other, lambda _, thread=thread: not thread.is_alive()),
                )
            )
        print_table(
            ["Ratings", "API", "Command", "Another's page, median / worst", "Their rating to fresh picks"], rows
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--films", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--ratings", type=int, nargs="+", default=[500, 5000])
    options = parser.parse_args()
    for size in options.films:
        measure(size, options.ratings)


if __name__ == "__main__":
    main()
