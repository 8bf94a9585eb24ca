"""Hasty clicks, the keyboard and long words, in a real browser."""

from playwright.sync_api import expect

from tests.live.test_browser import PHONE, press, set_up


def test_nothing_is_sent_twice_and_the_keyboard_keeps_its_place(live, new_page):
    live.serve()
    page = set_up(new_page(), live, simulate=True)
    expect(page.locator(".pick")).to_have_count(12)
    expect(page.locator("#picks")).to_have_attribute("aria-busy", "false")
    third = page.locator(".pick").nth(2).get_by_role("button", name="3 stars", exact=True)
    rated = page.locator(f"#{third.get_attribute('id')}")
    third.press("Enter")
    expect(rated).to_have_count(0)
    expect(third).to_be_focused()

    page.goto("/people/")
    follow = page.locator(f"#{page.locator('.follow.primary').first.get_attribute('id')}")
    follow.click()
    expect(follow).to_have_text("Unfollow")
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)

    page.goto("/invitations/")
    with page.expect_navigation():
        page.get_by_role("button", name="Make a link").evaluate(
            "button => { button.click(); setTimeout(() => button.click()); }"
        )
    assert sent == [f"{live.url}/invitations/"]
    expect(page.locator(".invitation input[readonly]")).to_be_in_viewport()


def test_long_words_do_not_widen_a_phones_page(live, new_page):
    live.serve()
    page, word = set_up(new_page(**PHONE), live, simulate=False), "W" * 60
    forms = {
        "/settings/": ["Display name", "About me"],
        "/invitations/": ["Who is it for?"],
        "/films/add/": ["Title", "Director"],
    }
    for path, labels in forms.items():
        page.goto(path)
        for label in labels:
            page.get_by_label(label).fill(word)
        page.locator("main .primary").first.click()
    press(page, "Rate", "4 stars")
    for path in (page.url, "/invitations/", "/people/host/", f"/films/?q={'Q' * 60}", f"/people/?q={word}"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, path
