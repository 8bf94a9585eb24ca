"""Filtered picks, "not interested", picks against the grain, similar films and trust by genre."""

from playwright.sync_api import expect


def walk(live, page):
    page.goto("/")
    picks = page.locator(".pick")
    expect(picks).to_have_count(12)
    page.get_by_label("Genre", exact=True).select_option("Horror")
    page.wait_for_url("**/?genre=Horror*")
    expect(picks).to_have_count(12)
    link = picks.first.get_by_role("heading").get_by_role("link")
    film, pick = link.get_attribute("href"), picks.filter(has=page.locator(f"#{link.get_attribute('id')}"))

    pick.get_by_role("button", name="Not interested").press("Enter")
    expect(pick).to_have_count(0)
    expect(picks).to_have_count(12)
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    page.keyboard.press("Enter")
    pick.get_by_role("button", name="Not interested").click()
    expect(pick).to_have_count(0)
    page.get_by_role("link", name="Not interested").click()
    page.get_by_role("button", name="Bring back").click()
    expect(page.get_by_text("You have ruled nothing out")).to_be_visible()

    page.get_by_role("link", name="Overlooked").click()
    expect(picks.first).to_contain_text("The crowd")
    page.get_by_role("link", name="Overrated").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Against the grain")

    page.goto(film)
    expect(page.locator("#similar .card .forecast").first).to_be_visible()
    friend = page.locator(".prediction .reasons .friends a").first
    name, profile = friend.inner_text(), friend.get_attribute("href")
    page.goto(profile)
    page.get_by_role("link", name="Trust by genre").first.click()
    distrust = page.get_by_role("button", name="Distrust for Horror")
    if not distrust.count():
        page.get_by_label("Add a genre").select_option("Horror")
        page.get_by_role("toolbar", name="for that genre").get_by_role("button", name="9", exact=True).click()
    distrust.click()
    expect(distrust).to_have_attribute("aria-pressed", "true")
    page.goto(film)
    expect(page.locator(".prediction .reasons")).not_to_contain_text(name)
    page.go_back()
    page.get_by_role("button", name="Remove your level for Horror").click()
    expect(distrust).to_have_count(0)
