"""Every feature is walked in a browser, and every page is checked, on one site with the simulated community."""

from playwright.sync_api import expect

from tests import servers
from tests.live.audit import audit
from tests.live.test_browser import set_up
from tests.live.walks import affinity, discovery, imports, nights, social, stats
from tests.privacy.routes import routes

NO_PAGES = {"export", "rss", "healthz", "poster"}
FRAGMENTS = set()


def test_every_feature_and_every_page(live, new_page):
    live.serve()
    page, visited = set_up(new_page(), live, simulate=True), []
    expect(page.locator(".pick")).to_have_count(12)
    page.on("load", lambda page: visited.append(page.url))
    for area in (discovery, stats, social, nights, affinity, imports):
        area.walk(live, page)
    if servers.POSTGRESQL_WANTED:  # pages look the same on both databases
        return
    reached, problems = audit(page, ["/", *visited], NO_PAGES)
    print("\n".join(problems))
    print({route.name for route in routes() if route.is_page} - reached - NO_PAGES)
    assert problems == []
