import re

from playwright.sync_api import expect


def walk(live, page):
    """From a simulated friend's profile to their statistics, a year in review, and a film that they overrate."""
    page.goto("/friends/")
    page.locator(".person a[href^='/people/sim']").first.click()
    page.get_by_role("navigation", name="Profile").get_by_role("link", name="Stats").click()
    for _ in range(120):  # the crowd comes with the first build
        if page.get_by_role("heading", name="Loved more than the crowd").count():
            break
        page.wait_for_timeout(500)
        page.reload()
    expect(page.get_by_role("img", name=re.compile("against the crowd’s"))).to_be_visible()

    last_year = page.locator(".year-links a").nth(1)
    number, films = last_year.inner_text().split()[:2]
    last_year.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{number} in film")
    expect(page.locator(".totals li").first).to_have_text(f"{films} films")
    expect(page.locator(".calendar").get_by_role("img")).to_have_count(12)

    size = page.viewport_size
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.set_viewport_size(size)

    film = page.locator(".disagreements h4 a").first
    title = film.inner_text()
    film.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(title)
