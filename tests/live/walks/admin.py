"""An admin adds a provider and invites someone, who joins through it and turns on two-factor sign-in."""

from playwright.sync_api import expect

from tests.provider import Provider, totp

LABELS = {
    "name": "Name:",
    "provider_id": "Short name:",
    "issuer": "Issuer:",
    "client_id": "Client id:",
    "new_secret": "Client secret:",
}
CLUSTER = """
cluster = Cluster.objects.create(
    status="suspended", is_discreet=False, pushes=[[1, 5, 5, 9, 2]], followed_inside=5, followed_outside=0
)
for member in Member.objects.exclude(source=None).order_by("-pk")[:5]:
    cluster.suspects.create(member=member)
"""
"""It is an answered one, which no screening replaces."""


def walk(live, page):
    page.goto("/admin/")
    page.get_by_role("main").get_by_role("link", name="Status").click()
    expect(page.locator(".pill", has_text="Running")).to_have_count(4)
    expect(page.get_by_role("alert")).to_have_count(0)

    with Provider() as provider, page.context.browser.new_context(base_url=live.url) as elsewhere:
        page.goto("/admin/socialaccount/socialapp/add/")
        for name, label in LABELS.items():
            page.get_by_label(label, exact=True).fill(provider.form[name])
        page.get_by_role("button", name="Save", exact=True).click()
        page.goto("/admin/accounts/invitation/add/")
        page.get_by_role("button", name="Save", exact=True).click()
        join_and_return(elsewhere.new_page(), page.locator("#result_list code").first.inner_text())

    page.goto("/admin/accounts/member/?q=ada@example.org")
    page.get_by_role("link", name="ada", exact=True).click()
    page.get_by_role("button", name="Turn off two-factor sign-in").click()
    expect(page.get_by_text("Two-factor sign-in turned off: ada.")).to_be_visible()

    live.run("shell", "--command", CLUSTER)
    page.goto("/admin/")
    page.get_by_role("link", name="Suspicious clusters").click()
    page.locator("#result_list tbody a", has_text="Cluster").click()
    page.get_by_role("checkbox").first.check()
    page.get_by_role("button", name="Suspend those ticked").click()
    expect(page.get_by_role("heading", name="Suspend 1 account?")).to_be_visible()
    page.get_by_role("link", name="No, go back").click()


def join_and_return(ada, invitation):
    ada.goto(invitation)
    ada.get_by_role("button", name="Join with Work").click()
    ada.get_by_role("link", name="Allow").click()
    expect(ada.get_by_label("Username")).to_have_value("ada")
    ada.get_by_role("button", name="Join").click()

    ada.goto("/accounts/2fa/")
    ada.get_by_role("link", name="Turn on").click()
    expect(ada.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
    secret = ada.locator("#key").inner_text()
    ada.get_by_label("Authenticator code").fill(totp(secret))
    ada.get_by_role("button", name="Turn on").click()
    expect(ada.locator(".codes li")).to_have_count(10)

    ada.context.clear_cookies()
    ada.goto("/settings/")
    ada.get_by_role("button", name="Sign in with Work").click()
    ada.get_by_role("link", name="Allow").click()
    ada.get_by_label("Code").fill(totp(secret, 1))
    ada.get_by_role("button", name="Sign in").click()
    expect(ada.get_by_role("heading", level=1)).to_have_text("Settings")
