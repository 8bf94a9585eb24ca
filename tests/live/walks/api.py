from playwright.sync_api import expect

from tests.live.site import Api


def walk(live, page):
    """Makes a token, tries the API from its reference, and revokes the token."""
    page.goto("/settings/")
    page.get_by_label("What will use a new token?").fill("My script")
    page.keyboard.press("Enter")
    script = Api(live.port, page.get_by_label("My script").input_value())
    assert script.call("GET", "me/")["username"] == "host"

    page.get_by_role("link", name="Read the API reference").click()
    page.locator("#operations-tag-Account").click()
    operation = page.locator("#operations-Account-post_me_access_seen")
    operation.get_by_text("Dismiss the notice").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table tbody .response-col_status")).to_have_text("204")

    page.get_by_role("link", name="Your tokens").click()
    page.get_by_role("button", name="Revoke My script").click()
    expect(page.get_by_text("That token no longer works.")).to_be_visible()
    assert script.send("GET", "/api/v1/me/")[0] == 401
