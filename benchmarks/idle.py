"""The memory and processor share of a site at rest after use, and a first page's weight. It needs Linux."""

import os
import re
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.data import print_table
from benchmarks.sites import chosen, parser, query, signed_in
from tests.servers import find

USERS, USE_SECONDS = 8, 15
SOMEONE = "SELECT username FROM accounts_member WHERE id IN (SELECT host_id FROM nights_night) ORDER BY id LIMIT 1"
MOST_RATED = "SELECT film_id FROM ratings_rating GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"


def megabytes(pid):
    """PSS, which shares a page out among the processes that use it, and RSS."""
    text = Path(f"/proc/{pid}/smaps_rollup").read_text()
    return [int(re.search(rf"^{name}: +(\d+)", text, re.MULTILINE)[1]) * 1024 / 1e6 for name in ("Pss", "Rss")]


def processor_seconds(pid):
    """With those of its children that have ended."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def at_rest(site, seconds):
    """A row for each process, and one for them all."""
    before, start = {pid: processor_seconds(pid) for pid in site.processes()}, time.monotonic()
    time.sleep(seconds)
    took, titles = time.monotonic() - start, site.processes()
    figures = [[*megabytes(pid), (processor_seconds(pid) - before.get(pid, 0)) / took] for pid in titles]
    names = [re.sub(r"\S*/", "", title)[:50] for title in titles.values()]
    for name, (pss, rss, share) in zip([*names, "All"], [*figures, map(sum, zip(*figures, strict=True))], strict=True):
        yield name, f"{pss:.0f} MB", f"{rss:.0f} MB", f"{share:.2%}"


def weights(site):
    """What Chromium is sent for each page, headers included, with nothing in its cache."""
    [(username,)], [(film,)] = query(site, SOMEONE), query(site, MOST_RATED)
    cookie = signed_in(site, username).headers
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=find("chromium")) as browser:
        for path in ("/accounts/login/", "/", "/films/", f"/films/{film}/", "/feed/", f"/people/{username}/"):
            with browser.new_context() as context:
                if "login" not in path:
                    name, value = cookie["Cookie"].split("=")
                    context.add_cookies([{"name": name, "value": value, "url": site.url}])
                page, requests = context.new_page(), []
                page.on("requestfinished", lambda request, requests=requests: requests.append(request))
                assert page.goto(site.url + path, wait_until="networkidle").ok, path
                requests.sort(key=lambda request: not request.is_navigation_request())
                sizes = [request.sizes() for request in requests if "/posters/" not in request.url]
                sent = [size["responseBodySize"] + size["responseHeadersSize"] for size in sizes]
                yield f"`{path}`", len(sent), f"{sent[0] / 1000:.1f} KB", f"{sum(sent) / 1000:.1f} KB"


def main():
    made = parser(__doc__, sets=["simulated"])
    made.add_argument("--seconds", type=float, default=60, help="how long to watch it rest")
    options = made.parse_args()
    for site in chosen(options):
        site.call("benchmarks.visits.crowd:furnish", USERS)
        site.call("benchmarks.visits.crowd:gather", site.serve_idle().port, USERS, USE_SECONDS)
        print_table([f"First page, {site.name}", "Requests", "HTML", "All"], list(weights(site)))
        site.wait_for_rest()
        print_table([f"Process, {site.name}", "PSS", "RSS", "Of a core"], list(at_rest(site, options.seconds)))


if __name__ == "__main__":
    main()
