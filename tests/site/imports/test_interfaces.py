import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from filmtrust.films.models import Film
from filmtrust.imports import steps
from filmtrust.imports.models import Import, Upload
from filmtrust.imports.readers import MAX_BYTES
from filmtrust.jobs.models import Job
from filmtrust.jobs.runner import run_next
from tests.club import signed_in, work
from tests.site.imports.files import LETTERBOXD, imported, rating_file, zipped

DOUBTFUL = rating_file(4, "2020-01-01", year=2002)


def upload(content, name="export.zip"):
    return {"file": SimpleUploadedFile(name, content)}


def test_from_upload_to_the_members_pages(browser, film):
    page = browser.post("/imports/", upload(zipped(LETTERBOXD), "<b>.zip"))["Location"]
    assert "Reading the file" in browser.get(page).text
    work()
    assert browser.htmx(page)["HX-Refresh"] == "true"
    preview = browser.get(page).text
    assert all(
        text in preview for text in ("Ready to import", "How your scores become stars", "eleven", "&lt;b&gt;.zip")
    )
    browser.post(f"{page}change/", {"do": "start", "sharing": "everything"})
    assert "0 of 4 films" in browser.htmx(page).text
    work()
    assert "<b>2</b> ratings" in browser.get(page).text
    shown = {
        "": "The Salt Road",
        "diary/": "with Sam",
        "reviews/": "<em>Better</em>",
        "watchlist/": "Still To See",
        "lists/": "Ports",
    }
    for tab, text in shown.items():
        assert text in browser.get(f"/people/owner/{tab}").text
    assert "Only Seen" in browser.get(f"{page}?q=only").text
    browser.post(f"{page}change/", {"do": "undo"})
    work()
    assert "Import undone" in browser.get(page).text
    browser.post(f"{page}change/", {"do": "discard"})
    assert not Import.objects.exists()


def test_a_doubt_is_settled_in_a_click_by_its_owner_alone(owner, browser, boss, film):
    job = imported(owner, DOUBTFUL)
    item = f"/imports/items/{job.items.get().pk}/"
    other = signed_in(boss)
    for path in (job.get_absolute_url(), item, f"/api/v1/imports/{job.pk}/", f"/api/v1/imports/{job.pk}/items/"):
        assert (browser.get(path).status_code, other.get(path).status_code) == (200, 404)
    assert other.post(f"{item}settle/", {"choice": film.pk}).status_code == 404
    assert other.post(f"/imports/{job.pk}/change/", {"do": "undo"}).status_code == 404
    assert browser.htmx(f"{item}settle/", {"choice": "99999"}).status_code == 400
    assert "Found in the catalogue" in browser.htmx(f"{item}settle/", {"choice": film.pk}).text
    assert film.ratings.get().stars == 4


def test_the_conversion_follows_the_scale_as_it_is_typed(owner, browser):
    job = imported(owner, "Title,Score\nOne,4\n", preview=True)
    path = f"/imports/{job.pk}/conversion/"
    assert 'aria-label="2 stars"' in browser.htmx(f"{path}?low=1&high=10").text
    assert "outside 0 to 3" in browser.htmx(f"{path}?low=0&high=3").text


def test_oversized_files_are_refused_at_once(browser):
    bomb = zipped({"ratings.csv": bytes(201 * 2**20)})
    assert "200 MB" in browser.post("/imports/", upload(bomb)).text
    assert "200 MB" in browser.post("/api/v1/imports/", upload(bomb)).json()["detail"]
    for path in ("/imports/", "/api/v1/imports/"):
        response = browser.post(path, upload(b"x"), CONTENT_LENGTH=str(2 * MAX_BYTES))
        assert (response.status_code, "50 MB" in response.text) == (413, True)
    assert not Upload.objects.exists()


def test_an_import_that_keeps_failing_says_so_and_can_carry_on(owner, browser, monkeypatch):
    page = browser.post("/imports/", upload(DOUBTFUL.encode()))["Location"]
    with monkeypatch.context() as broken:
        broken.setattr(steps, "resolve", None)
        Job.objects.update(attempts=4)
        run_next(Job.objects.all())
    assert "Try again" in browser.get(page).text
    browser.post(f"{page}change/", {"do": "carry-on"})
    work()
    assert "Ready to import" in browser.get(page).text


def test_the_api(browser, film):
    started = browser.post("/api/v1/imports/", upload(DOUBTFUL.encode()) | {"preview": "true"})
    path = f"/api/v1/imports/{started.json()['id']}/"
    assert (started.status_code, browser.post(f"{path}start/", content_type="application/json").status_code) == (
        202,
        400,
    )
    work()
    assert browser.get(path).json().items() >= {"status": "preview", "format": "Letterboxd", "scale": [0.5, 5]}.items()
    [item] = browser.get(f"{path}items/?outcome=review").json()["results"]
    assert (
        browser.put_json(f"{path}items/{item['id']}/", {"film": item["candidates"][0]["id"]}).json()["outcome"]
        == "matched"
    )
    assert not film.ratings.exists()
    browser.post(f"{path}start/", {"sharing": "nothing"}, content_type="application/json")
    work()
    assert (browser.get(path).json()["added"]["ratings"], film.ratings.get().private) == (1, True)
    browser.delete(path)
    work()
    assert [one["status"] for one in browser.get("/api/v1/imports/").json()["results"]] == ["undone"]


def test_the_command_and_its_dry_run(owner, film, tmp_path, capsys):
    (file := tmp_path / "export").write_bytes(zipped(LETTERBOXD))

    def run(*options):
        call_command("import_history", file, "--member", "OWNER", "--json", *options)
        lines = map(json.loads, capsys.readouterr().out.splitlines())
        return {line["title"]: (line["year"], line["stars"], line["imdb_id"], line["outcome"]) for line in lines}

    planned = run("--dry-run")
    assert (planned["Harbour Lights"], planned["Only Seen"]) == (
        (2000, 4.5, None, "matched"),
        (1980, None, None, "created"),
    )
    assert planned["Broken Row"][3] == "error"
    assert not any(rows.exists() for rows in (owner.ratings, Import.objects, Film.objects.filter(title="Only Seen")))
    assert run() == planned
    assert owner.ratings.count() == 2
    file.write_text("Title,Rating,Watched\nOne,3,01/02/2020\n")
    with pytest.raises(CommandError, match="01/02/2020"):
        run()
    assert run("--dates", "day-first")["One"][1] == 3
