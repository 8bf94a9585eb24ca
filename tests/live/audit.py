"""Follows a site's links, and checks one page of each kind for accessibility, width and the keyboard."""

import re
from collections import Counter
from html import unescape
from urllib.parse import parse_qs, urljoin, urlsplit

from axe_playwright_python.sync_playwright import Axe
from django.urls import Resolver404, resolve
from playwright.sync_api import expect

PAGES_OF_A_KIND = 4
AXE = Axe().axe_script
VIOLATIONS = """async (rules) => {
  const { violations } = await axe.run({ resultTypes: ["violations"], ...(rules && { runOnly: rules }) });
  const serious = violations.filter((found) => ["serious", "critical"].includes(found.impact));
  return serious.map((found) => `${found.id}: ${found.nodes[0].html.slice(0, 120)}`);
}"""
# A control that Tab passes over must be in a toolbar, where the arrows move, or repeat a link that Tab reaches.
OUT_OF_REACH = """() => [...document.querySelectorAll("a[href], button, input, select, textarea, summary, [hx-post]")]
  .filter((control) => !control.matches("form"))
  .filter((control) => control.checkVisibility() && !control.disabled && control.tabIndex < 0)
  .filter((control) => !control.closest("[role=toolbar]")?.querySelector("[tabindex='0']"))
  .filter((control) => ![...document.links].some((link) => link.href === control.href && link.tabIndex >= 0))
  .map((control) => `out of the keyboard's reach: ${control.outerHTML.slice(0, 120)}`)"""


def kind_of(address):
    """A page's route and tab, or None for what is no page of the members' site."""
    parts = urlsplit(address)
    try:
        route = resolve(parts.path)
    except Resolver404:
        return None
    return None if route.namespace else (route.url_name, *parse_qs(parts.query).get("show", []))


class Audit:
    def __init__(self, skipped):
        self.skipped, self.checked, self.problems = skipped, set(), []

    @property
    def routes(self):
        return {route for route, *_ in self.checked}

    def check(self, page):
        """Every rule in light at a phone's width, then contrast again in dark at a desk's."""
        self.checked.add(kind_of(page.url))
        expect(page.locator(".htmx-request:not([data-polls])")).to_have_count(0)
        page.evaluate(AXE)
        for scheme, width, rules in (("light", 390, None), ("dark", 1280, ["color-contrast", "link-in-text-block"])):
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            page.set_viewport_size({"width": width, "height": 900})
            problems = page.evaluate(VIOLATIONS, rules) + page.evaluate(OUT_OF_REACH)
            if (actual := page.evaluate("document.documentElement.scrollWidth")) > width:
                problems.append(f"{actual} px wide")
            self.problems += [f"{page.url}, {scheme}: {problem}" for problem in problems]

    def crawl(self, page, starts):
        """Reads a few pages of each kind for their links, as some have controls that others lack, and checks one."""
        queue, read = list(dict.fromkeys(starts)), Counter()
        for address in queue:
            kind = kind_of(address)
            if not kind or kind[0] in self.skipped or read[kind] >= PAGES_OF_A_KIND:
                continue
            response = page.request.get(address)
            assert response.status in (200, 404, 405), address
            if response.ok:  # else a walk has since deleted it, or had posted to it
                read[kind] += 1
                links = (
                    urljoin(address, unescape(link)) for link in re.findall(r'href="([/?][^"#]*)', response.text())
                )
                queue += [link for link in dict.fromkeys(links) if link not in queue]
                if kind not in self.checked and response.text().lstrip().lower().startswith("<!doctype"):
                    page.goto(address)
                    self.check(page)
                self.checked.add(kind)  # a fragment is checked in its page
