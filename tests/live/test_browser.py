"""A real browser, against the real server and workers."""

import re

from playwright.sync_api import expect

from tests.club import PASSWORD

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}


def set_up(page, live, *, simulate):
    page.goto(live.setup_link)
    page.get_by_label("Username").fill("host")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Add a simulated community").set_checked(simulate)
    page.get_by_role("button", name="Create my account").click()
    return page


def invite_and_join(inviter, page, username):
    inviter.goto("/invitations/")
    inviter.get_by_role("button", name="Make a link").click()
    page.goto(inviter.locator(".invitation input[readonly]").first.input_value())
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Join").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Which of these have you seen?")
    return page


def press(scope, toolbar, name):
    button = scope.get_by_role("toolbar", name=toolbar).get_by_role("button", name=name, exact=True)
    button.click()
    expect(button).to_have_attribute("aria-pressed", "true")


def test_from_an_invitation_to_an_explained_pick_that_follows_my_trust(live, new_page):
    live.serve()
    host = set_up(new_page(), live, simulate=False)
    press(host, "Rate Parasite", "5 stars")
    press(invite_and_join(host, new_page(), "sceptic"), "Rate Parasite", "1 stars")

    newcomer = invite_and_join(host, new_page(**PHONE), "newcomer")
    newcomer.get_by_role("link", name="See my picks").click()
    pick = newcomer.locator(".pick", has_text="Parasite")
    expect(pick).to_contain_text("host gave it 5★")

    # The picks stay open and are never reloaded, while trust is set in another tab.
    people = newcomer.context.new_page()
    people.goto("/people/")
    people.get_by_role("button", name="Follow sceptic", exact=True).click()
    expect(pick).to_contain_text("host gave it 5★ and sceptic 1★")
    stars = pick.locator(".score strong")
    expect(stars).to_contain_text(re.compile(r"2\.9|3\.0"))
    press(people, "taste of host", "10")
    expect(stars).to_contain_text(re.compile(r"[45]\.\d"))
    press(people, "taste of sceptic", "10")
    press(people, "taste of host", "2")
    expect(stars).to_contain_text(re.compile(r"1\.\d"))

    newcomer.get_by_role("button", name="My network alone").click()
    expect(stars).to_contain_text("1.7")

    pick.get_by_role("button", name="4 stars", exact=True).click()
    expect(pick).to_have_count(0)


def test_the_first_admin_gets_picks_from_a_simulated_community_and_can_remove_it(live, new_page):
    live.serve()
    page = set_up(new_page(**PHONE), live, simulate=True)
    expect(page.locator(".pick")).to_have_count(12)
    expect(page.locator(".pick .friends").first).to_contain_text("gave it")
    for path in ("/", "/welcome/", "/films/", "/films/1/", "/friends/", "/people/", "/people/host/", "/settings/"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, path
    page.goto("/invitations/")
    page.get_by_role("button", name="Remove the simulated community").click()
    page.goto("/")
    expect(page.get_by_role("heading", name="No picks yet")).to_be_visible()


def test_searching_and_rating_from_the_keyboard_and_without_javascript(live, new_page):
    live.serve()
    page = set_up(new_page(), live, simulate=False)
    page.get_by_label("Find a film").press_sequentially("amelei")
    expect(page.locator("#suggestions a").first).to_contain_text("Amélie")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile(r"/films/\d+/"))
    page.get_by_label("Keep it private").focus()
    for key in ("Shift+Tab", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="You gave it 4★")).to_be_visible()
    expect(page.locator(".rate-full").get_by_role("button", name="4 stars", exact=True)).to_be_focused()
    expect(page.locator(".histogram")).to_contain_text("from 1 rating")
    page.get_by_label("Keep it private").check()
    expect(page.get_by_text("No shared ratings yet")).to_be_visible()

    plain = new_page(java_script_enabled=False, storage_state=page.context.storage_state())
    plain.goto(page.url)
    plain.get_by_role("button", name="2.5 stars").click()
    expect(plain.get_by_role("heading", name="You gave it 2.5★")).to_be_visible()
    expect(plain.get_by_label("Keep it private")).to_be_checked()
