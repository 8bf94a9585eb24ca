import pytest
from playwright.sync_api import expect, sync_playwright

from tests import servers
from tests.conftest import require
from tests.live.site import LiveSite

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
ABORTED = ("htmx:sendAbort", "htmx:afterRequest")  # what htmx logs when a page is left in the middle of a poll


@pytest.fixture
def live(tmp_path):
    """A site that is not yet served: embedded, or on PostgreSQL and Redis when the suite is."""
    variables = {}
    if servers.POSTGRESQL_WANTED:
        require("redis-server", "redis-server")
        variables = {"DATABASE_URL": servers.new_postgresql_database(), "REDIS_URL": servers.new_redis()}
    with LiveSite(tmp_path, **variables) as site:
        yield site


@pytest.fixture
def new_page(live):
    """Opens a page in a browser profile of its own. A script error, or a request to another host, fails the test."""
    chromium, problems = require("chromium", "chromium"), []
    expect.set_options(timeout=90_000)  # picks and exports queue behind builds
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)

        def new_page(**options):
            page = browser.new_context(base_url=live.url, **options).new_page()
            page.on("pageerror", problems.append)
            page.on("console", lambda message: message.type == "error" and problems.append(message.text))
            page.on("request", lambda request: request.url.startswith(live.url) or problems.append(request.url))
            return page

        yield new_page
        browser.close()
    assert [problem for problem in problems if not str(problem).startswith(ABORTED)] == []
    assert "Traceback" not in live.log
