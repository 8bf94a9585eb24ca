"""Another member's tab, the track record, people to follow, and the network."""

import re

from playwright.sync_api import expect

from tests.live.test_browser import press

FILMS = 30


def walk(live, page):
    twin, name = _a_friend_whom_i_underrate(live, page)

    page.goto("/friends/")
    page.get_by_role("link", name="Track record").click()
    expect(page.locator(".records > li", has_text=name)).to_contain_text("A good guide")
    expect(page.locator(".nudge", has_text=name)).to_be_hidden()
    page.get_by_text("Your trust and the record part ways").click()
    page.get_by_role("link", name=f"Take a look at {name}").click()
    expect(page.locator(".scatter circle").first).to_be_visible()
    expect(page.locator(".nudge")).to_contain_text("a better guide")

    accept = page.locator("#accept-level")
    level = accept.get_attribute("value")
    accept.press("Enter")
    expect(page.locator("#dial .levels [aria-pressed=true]")).to_have_text(level)
    expect(accept).to_have_text(f"Set to {level}")
    expect(accept).to_be_focused()
    expect(page.locator(".nudge")).to_have_count(0)
    press(page.locator("#dial"), "Your trust in the taste", "2")
    page.get_by_role("button", name="Dismiss the note").click()
    expect(page.locator(".nudge")).to_contain_text("Dismissed")

    page.goto("/people/")
    card = page.locator(".suggestion").first
    card.get_by_role("button", name="Dismiss").press("Enter")
    expect(card.get_by_role("button", name="Undo")).to_be_focused()
    page.keyboard.press("Enter")
    card.get_by_role("button", name="Follow").click()
    expect(card).to_contain_text("Following.")

    page.get_by_role("link", name="My network").click()
    expect(page.locator(".web .trust-low")).to_have_count(0)
    page.get_by_role("link", name="Show my trust").click()
    expect(page.locator(".in-words li", has=page.get_by_role("link", name=name))).to_contain_text("Low trust")
    page.locator(".web").get_by_role("link", name=name).press("Enter")
    expect(page).to_have_url(re.compile(f"/people/{twin}/together/"))


def _a_friend_whom_i_underrate(live, page):
    """The admin copies a simulated member's highest and lowest ratings, and trusts them at 2."""
    page.goto("/friends/")
    link = page.locator(".person h2 a[href*=sim-]").first
    username, name, host = link.get_attribute("href").split("/")[2], link.inner_text(), live.api("host")
    for order in ("sort=stars", "sort=stars&reverse"):
        page.goto(f"/people/{username}/?{order}")
        for card in page.locator(".card:has(.theirs .given)").all()[: FILMS // 2]:
            film = card.locator("> a").get_attribute("href").split("/")[2]
            stars = card.locator(".theirs .given").get_attribute("aria-label").split()[0]
            host.call("PUT", f"ratings/{film}/", stars=float(stars))
    press(page, "Your trust in the taste", "2")
    return username, name
