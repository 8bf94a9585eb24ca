"""Every feature is walked in a browser, and every page is checked, on one site with the simulated community."""

import re

from django.urls import reverse
from playwright.sync_api import expect

from tests.live.audit import Audit
from tests.live.test_browser import set_up
from tests.live.walks import admin, affinity, api, discovery, imports, nights, research, social, stats
from tests.privacy.routes import routes
from tests.site.imports.files import rating_file

NO_PAGES = {"export", "rss", "healthz", "poster"}
UNREACHED = {
    *("lookup", "my_services"),  # need a film data service
    *("openid_connect_login", "openid_connect_callback"),  # need a provider
    "import_conversion",  # a part of the preview
}


def test_every_feature_and_every_page(live, new_page):
    live.serve()
    audit, page, visitor, visited = Audit(NO_PAGES), new_page(), new_page(), []
    page.goto(live.setup_link)
    audit.check(page)
    set_up(page, live, simulate=True)
    expect(page.locator(".pick")).to_have_count(12)
    page.on("load", lambda page: visited.append(page.url))
    for area in (discovery, stats, social, nights, affinity, imports, api, admin, research):
        area.walk(live, page)

    page.goto("/invitations/")
    page.get_by_role("button", name="Make a link").click()
    invitation = page.locator(".invitation input[readonly]").first.input_value()
    audit.crawl(visitor, [invitation, f"{live.url}/accounts/login/"])
    username, password = re.findall(r": (\S+)", live.run("demo").stdout)
    visitor.goto("/accounts/login/")
    visitor.get_by_label("Username").fill(username)
    visitor.get_by_label("Password", exact=True).fill(password)
    visitor.get_by_role("button", name="Sign in", exact=True).click()
    visitor.goto("/imports/")
    doubtful = rating_file(4, "2020-01-01", "Titanic", 1999).encode()
    visitor.get_by_label("Choose a file").set_input_files({"name": "r.csv", "mimeType": "text/csv", "buffer": doubtful})
    expect(visitor.get_by_role("heading", level=1)).to_have_text("Ready to import")
    audit.crawl(
        visitor, [visitor.url, *(f"{live.url}/people/{username}/{tab}/" for tab in ("lists", "diary", "reviews"))]
    )
    audit.crawl(page, visited)
    values = {"username": username, "film_id": 1}
    plain = [route for route in routes() if route.is_page and values.keys() >= {*route.parameters}]
    addresses = [live.url + reverse(route.name, args=[values[name] for name in route.parameters]) for route in plain]
    audit.crawl(page, addresses)
    for listing in ("reviews", "lists"):  # where a comment that was refused is shown again
        post = re.search(rf'href="(/{listing}/[0-9a-f]+/)"', page.request.get(f"/people/{username}/{listing}/").text())
        audit.crawl(page, [f"{live.url}{post[1]}comment/"])

    assert audit.problems == []
    assert sorted({route.name for route in routes() if route.is_page} - audit.routes - NO_PAGES - UNREACHED) == []
