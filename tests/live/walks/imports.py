from playwright.sync_api import expect

from tests.site.catalogue.files import IMDB, saved
from tests.site.imports.files import LETTERBOXD, zipped


def walk(live, page):
    page.goto("/admin/films/film/")
    page.get_by_role("link", name="Load a catalogue").click()
    page.get_by_label("Path").fill(saved(live.folder / "imdb", IMDB))
    page.get_by_role("button", name="Load").click()
    expect(page.get_by_text("IMDb has 4 films")).to_be_visible()

    page.goto("/films/")
    page.get_by_label("Genre").select_option("Short")
    expect(page.locator(".card")).to_have_count(1)

    page.goto("/imports/")
    file = {"name": "export.zip", "mimeType": "application/zip", "buffer": zipped(LETTERBOXD)}
    page.get_by_label("Choose a file").set_input_files(file)
    page.get_by_label("Share everything").check()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("link", name="1 rating")).to_be_visible()
    summary = page.url

    page.get_by_role("button", name="A. Director").click()  # the feature, not the short of the same name
    page.get_by_role("link", name="2 ratings").wait_for()
    page.get_by_role("link", name="viewings").click()
    expect(page.get_by_role("main")).to_contain_text("with Sam")

    page.goto("/settings/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download everything").click()
    assert download.value.suggested_filename.startswith("filmtrust-host-")

    page.goto(summary)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Import undone")
