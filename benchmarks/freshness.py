"""How long a new rating or trust level takes to show in the member's picks, through the real server and worker."""

import random
import time

import numpy as np

from benchmarks.data import parser
from benchmarks.sites import SITES, loaded_site, query

MEMBERS = 20
FOLLOWS = """
SELECT a.username, min(b.username) FROM trust_link
JOIN accounts_member a ON a.id = truster_id JOIN accounts_member b ON b.id = trusted_id
GROUP BY a.username ORDER BY a.username"""


def until_fresh(api, path, **change):
    time.sleep(random.uniform(0.1, 0.2))  # so that changes do not fall into step with the worker's polls
    start = time.perf_counter()
    api.call("PUT", path, **change)
    picks = api.when_fresh(seconds=120, pause=0.01)
    return time.perf_counter() - start, picks


def measure(site):
    times = {"rating": [], "trust": [], "bare": []}
    for username, friend in random.Random(0).sample(query(site, FOLLOWS), MEMBERS):
        api = site.api(username)
        top = api.when_fresh(seconds=120)[0]["film"]
        seconds, picks = until_fresh(api, f"ratings/{top['id']}/", stars=4.5)
        assert top not in [pick["film"] for pick in picks]
        times["rating"].append(seconds)
        times["trust"].append(until_fresh(api, f"trust/{friend}/", level=1)[0])
        start = time.perf_counter()
        api.call("GET", "me/")
        times["bare"].append(time.perf_counter() - start)
    return times


def main():
    options = parser(__doc__, SITES).parse_args()
    print("| Site | Loading | Change | Median | Slowest | Median, in bare requests |\n|---|---|---|---|---|---|")
    for name in options.sets:
        with loaded_site(options.data, name) as (site, loading):
            times = measure(site.serve())
        bare = np.median(times.pop("bare"))
        for change, seconds in times.items():
            median = np.median(seconds)
            print(
                f"| {name} | {loading:.0f} s | {change} | {median:.2f} s | {max(seconds):.2f} s | {median / bare:.0f} |"
            )


if __name__ == "__main__":
    main()
