from zipfile import ZipFile

from playwright.sync_api import expect


def walk(live, page):
    page.goto("/settings/")
    page.get_by_label("Blend me into anonymised exports").check()
    page.get_by_role("button", name="Save my choices").click()
    expect(page.get_by_label("Blend me into anonymised exports")).to_be_checked()

    page.get_by_role("link", name="Do research yourself").click()
    page.get_by_role("link", name="Apply as a researcher").click()
    page.get_by_label("Affiliation").fill("Independent")
    page.get_by_label("What do you want to find out?").fill("Whether trust helps newcomers.")
    page.get_by_label("I accept these terms").check()
    page.get_by_role("button", name="Send my application").click()
    expect(page.get_by_text("is waiting for an admin")).to_be_visible()

    page.goto("/admin/exports/researcher/")
    page.get_by_role("link", name="host", exact=True).click()
    for answer in ("Approve, for anonymised exports", "Approve pseudonymised exports too"):
        page.get_by_label(answer).check()
        page.get_by_role("button", name="Save the answer").click()

    # One real rater puts the simulated members out of every export.
    live.api("host").call("PUT", "ratings/1/", stars=4)
    page.goto("/settings/")
    page.get_by_label("Put my real ratings in pseudonymised exports").check()
    page.get_by_role("button", name="Save my choices").click()
    page.goto("/research/")
    page.get_by_role("button", name="Request anonymised").click()
    expect(page.get_by_text("Too few members to hide among")).to_be_visible()
    page.get_by_role("button", name="Request pseudonymised").click()
    with page.expect_download(timeout=90_000) as download:
        page.get_by_role("button", name="Download ZIP").click()
    with ZipFile(download.value.path()) as archive:
        assert archive.read("ratings.csv").startswith(b"user,item,rating\n1,")
