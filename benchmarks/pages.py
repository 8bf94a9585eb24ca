"""The time of each page and API read, as a multiple of a bare signed-in request in the same run."""

import time

import numpy as np

from benchmarks.data import parser
from benchmarks.sites import SITES, loaded_site, query, signed_in

ROUNDS = 25
BARE = "/api/v1/me/"
PATHS = (
    BARE,
    "/",
    "/welcome/",
    "/films/",
    "/films/?q=the",
    "/films/suggestions/?q=godfahter",
    "/films/{film}/",
    "/friends/",
    "/people/",
    "/people/{member}/",
    *("/?genre=Drama", "/films/?genre=Drama&decade=1990", "/films/{film}/similar/", "/feed/", "/notifications/"),
    *(f"/people/{{member}}/{tab}/" for tab in ("diary", "watchlist", "statistics")),
    *("/friends/record/", "/friends/network/", "/nights/", "/api/v1/feed/"),
    "/api/v1/recommendations/",
    "/api/v1/predictions/?{films}",
)
BY_RATINGS = """
SELECT username FROM accounts_member m JOIN ratings_rating ON member_id = m.id
WHERE m.id IN (SELECT truster_id FROM trust_link) GROUP BY m.id ORDER BY count(*), m.id"""
MOST_RATED = "SELECT film_id FROM ratings_rating GROUP BY 1 ORDER BY count(*) DESC LIMIT 20"


def measure(site, member, films):
    client = signed_in(site, member)
    client.when_fresh(seconds=120)
    names = {"member": member, "film": films[0], "films": "&".join(f"film={film}" for film in films)}
    times = {path: [] for path in PATHS}
    for _ in range(ROUNDS):
        for path in PATHS:
            start = time.perf_counter()
            status, _ = client.send("GET", path.format(**names))
            times[path].append(time.perf_counter() - start)
            assert status == 200, path
    return {path: np.median(seconds) for path, seconds in times.items()}


def main():
    options = parser(__doc__, SITES).parse_args()
    columns = {}
    for name in options.sets:
        with loaded_site(options.data, name) as (site, _):
            query(site, "DELETE FROM jobs_job")  # an idle site: leave out the picks of members who are not visiting
            members = [row[0] for row in query(site, BY_RATINGS)]
            films = [row[0] for row in query(site, MOST_RATED)]
            site.serve()
            columns[f"{name}, median member"] = measure(site, members[len(members) // 2], films)
            columns[f"{name}, heaviest"] = measure(site, members[-1], films)
    print(f"| Path | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for path in PATHS:
        cells = (f"{t[path] * 1000:.1f} ms" if path == BARE else f"{t[path] / t[BARE]:.1f}" for t in columns.values())
        print(f"| `{path}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
