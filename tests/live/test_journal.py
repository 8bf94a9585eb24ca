"""The diary, the watchlist and lists, in a real browser on a phone."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.live.test_browser import PHONE, press, set_up


def test_from_the_watchlist_to_the_diary_and_a_ranked_list(live, new_page):
    live.serve()
    # One of these two is always on another day than the server.
    zone = "Pacific/Kiritimati" if datetime.now(ZoneInfo("UTC")).hour >= 10 else "Pacific/Pago_Pago"
    page = set_up(new_page(**PHONE, timezone_id=zone), live, simulate=False)
    page.goto("/films/2/")
    seen = page.get_by_role("button", name="Seen", exact=True)
    seen.tap()
    expect(seen).to_have_attribute("aria-pressed", "true")

    page.goto("/films/?q=parasite")
    wanted = page.get_by_role("button", name="Watchlist: Parasite")
    wanted.tap()
    expect(wanted).to_have_attribute("aria-pressed", "true")
    press(page, "Rate Parasite", "3 stars")
    expect(wanted).to_have_attribute("aria-pressed", "false")

    page.get_by_role("link", name="Parasite").first.tap()
    page.get_by_role("link", name="Log", exact=True).tap()
    expect(page.get_by_label("Watched on")).to_have_value(datetime.now(ZoneInfo(zone)).date().isoformat())
    page.get_by_label("4 stars").tap()
    page.keyboard.press("ArrowRight")
    page.get_by_label("Tags").fill("W" * 80)
    page.get_by_label("Review", exact=True).fill(f"Mind ||the basement||. {'W' * 80}")
    page.get_by_role("button", name="Save entry").tap()
    expect(page.get_by_role("heading", name="You gave it 4.5★")).to_be_visible()
    expect(page.get_by_text("the basement")).to_be_hidden()
    page.get_by_label("Show the spoiler").press("Space")
    expect(page.get_by_text("the basement")).to_be_visible()

    page.get_by_role("link", name="Add to list").tap()
    page.get_by_label("Name").fill("W" * 80)
    page.get_by_role("button", name="Create the list").tap()
    page.get_by_role("link", name="W" * 80).tap()
    page.get_by_role("link", name="Add and arrange").tap()
    page.get_by_label("Add a film by").fill("alien")
    rows = page.locator(".arranging h3 a")
    for count, title in enumerate(("Alien (1979)", "Aliens (1986)"), 2):
        page.get_by_role("button", name=f"Add: {title}").tap()
        expect(rows).to_have_count(count)
    page.get_by_label("Move Aliens up").focus()
    for order in (["Parasite", "Aliens", "Alien"], ["Aliens", "Parasite", "Alien"]):
        expect(page.locator(".htmx-added")).to_have_count(0)
        page.keyboard.press("Enter")
        expect(rows).to_have_text(order)

    plain = new_page(**PHONE, java_script_enabled=False, storage_state=page.context.storage_state())
    plain.goto(page.url)
    plain.get_by_label("Place of Alien", exact=True).fill("1")
    plain.keyboard.press("Enter")
    expect(plain.locator(".arranging h3 a")).to_have_text(["Alien", "Aliens", "Parasite"])

    tabs = [f"/people/host/{tab}" for tab in ("", "diary/", "reviews/", "watchlist/", "lists/")]
    for path in (page.url, *(re.sub("films/$", view, page.url) for view in ("", "share/")), *tabs):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, path
