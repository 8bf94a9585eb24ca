"""Follows a site's links, and checks one page of each kind for accessibility, width and the keyboard."""

from urllib.parse import parse_qs, urlsplit

from axe_playwright_python.sync_playwright import Axe
from django.urls import Resolver404, resolve

AXE = Axe().axe_script
VIOLATIONS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"] });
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


def problems_on(page):
    """It is checked in light at a desk's width, and in dark at a phone's."""
    page.wait_for_function("!document.querySelector('.htmx-request:not([data-polls])')")
    page.evaluate(AXE)
    found = []
    for scheme, width in (("light", 1280), ("dark", 390)):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        page.set_viewport_size({"width": width, "height": 900})
        problems = page.evaluate(VIOLATIONS) + page.evaluate(OUT_OF_REACH)
        if (actual := page.evaluate("document.documentElement.scrollWidth")) > width:
            problems.append(f"{actual} px wide")
        found += [f"{page.url}, {scheme}: {problem}" for problem in problems]
    return found


def audit(page, starts, skipped=(), check=problems_on):
    """Returns the routes that were reached, and the problems on them."""
    queue, seen, problems = list(starts), set(), []
    while queue:
        address = queue.pop(0)
        if (kind := kind_of(address)) and kind not in seen and kind[0] not in skipped:
            status = page.request.get(address).status
            assert status in (200, 404, 405), address
            if status != 200:  # a walk has since deleted it, or posted to it
                continue
            seen.add(kind)
            page.goto(address)
            problems += check(page)
            queue += page.evaluate("[...document.links].filter((a) => a.origin === origin).map((a) => a.href)")
    return {route for route, *_ in seen}, problems
