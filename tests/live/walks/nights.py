"""A host and a guest on a phone plan a night, vote, and log the film."""

from playwright.sync_api import expect

from tests.live.test_browser import PHONE, invite_and_join


def walk(live, page):
    with page.context.browser.new_context(base_url=live.url, **PHONE) as phone:
        guest = invite_and_join(page, phone.new_page(), "nightowl")
        invite_and_accept(page, guest)
        title = vote(page, guest)
        log(page, guest, title)


def invite_and_accept(host, guest):
    host.goto("/nights/")
    host.get_by_role("link", name="Plan a night").click()
    host.get_by_label("Name").fill("Owls’ night in")
    host.get_by_label("nightowl").check()
    host.get_by_role("button", name="Create the night").click()
    expect(host.locator(".contender")).to_have_count(8)
    expect(host.get_by_text("for you alone")).to_be_visible()

    guest.goto("/nights/")
    guest.get_by_role("link", name="Owls’ night in").click()
    expect(guest.get_by_role("heading", name="What accepting shares")).to_be_visible()
    expect(guest.locator(".contender")).to_have_count(0)
    guest.get_by_role("button", name="Accept").click()
    expect(host.get_by_role("heading", name="2 going")).to_be_visible()


def vote(host, guest):
    host.get_by_label("Genre").select_option("Comedy")
    for page in (host, guest):
        expect(page.get_by_text("Comedy · New to everyone")).to_be_visible()
    first, second, third = host.locator(".contender h3 a").all_inner_texts()[:3]

    guest.get_by_role("button", name=f"Not this one: {third}", exact=True).click()
    expect(host.locator(".vetoes")).to_contain_text(third)
    vote_by_keyboard(guest, first)
    expect(host.get_by_role("heading", name="In the lead")).to_be_visible()
    vote_by_keyboard(host, second)
    expect(guest.get_by_role("heading", name="A tie")).to_be_visible()
    host.get_by_role("button", name=f"Watch this: {first}", exact=True).click()
    return first


def vote_by_keyboard(page, title):
    page.get_by_role("button", name=f"Vote: {title}", exact=True).press("Enter")
    expect(page.get_by_role("button", name=f"Vote: {title}", exact=True, pressed=True)).to_be_focused()


def log(host, guest, title):
    expect(guest.locator(".feature h2")).to_contain_text(title)
    guest.get_by_label("4.5 stars").check()
    guest.get_by_role("button", name="I watched it").click()
    guest.get_by_role("link", name="your diary").click()
    expect(guest.get_by_role("link", name=title, exact=True)).to_be_visible()
    host.reload()
    expect(host.get_by_role("button", name="I watched it")).to_be_visible()
