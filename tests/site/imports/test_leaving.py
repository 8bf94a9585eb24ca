import io
import json
import zipfile

import msgspec
import pytest

from filmtrust.accounts.services import update_profile
from filmtrust.community.membership import delete_member
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film, Genre
from filmtrust.films.recording import create_films
from filmtrust.imports import letterboxd_csv
from filmtrust.imports.exporting import export_archive
from filmtrust.imports.models import Import, Item, Status
from filmtrust.ratings.models import FilmList, Rating, Review, Viewing
from filmtrust.ratings.services import rate
from filmtrust.recommendations.services import dismiss, set_subscriptions
from filmtrust.social.services import add_comment, like
from filmtrust.trust.models import GenreLevel
from filmtrust.trust.services import block, set_level
from tests.club import PASSWORD, new_film, new_member
from tests.site.imports.files import LETTERBOXD, everything, imported, undone


@pytest.fixture
def veteran(owner, friend, stranger, film):
    """The owner, with some of everything."""
    imported(owner, LETTERBOXD, sharing="everything")
    update_profile(owner, display_name="Ōwner", bio="Two\nlines", visibility="friends")
    set_level(owner, friend, 9)
    GenreLevel.objects.create(link=owner.links_out.get(), genre=Genre.objects.create(name="Horror"), level=2)
    set_level(owner, stranger, -1)
    block(owner, new_member("pest"))
    rate(owner, new_film("=Secret", None, imdb_id="tt0000077"), 0.5, private=True)
    for at, pk in enumerate(
        create_films([Facts("Mist", 2001, directors=(name,)) for name in ("Ada Lune", "Bo Birch")], None)
    ):
        Rating.objects.create(member=owner, film_id=pk, stars=at + 1, rated_at=None)
    bare = Viewing.objects.create(member=owner, film=film, note="A note", private=True)
    Review.objects.create(member=owner, film=film, viewing=bare, text="a < b", has_spoilers=True, private=True)
    for private in (True, False):
        FilmList.objects.create(member=owner, name="Ports", is_ranked=True, private=private)
    dismiss(owner, new_film("Not For Me"))
    set_subscriptions(owner, [8, 337])
    return owner


def files_of(member):
    with zipfile.ZipFile(export_archive(member)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_our_own_format_round_trips_exactly(veteran):
    before, archive = everything(veteran), export_archive(veteran).read()
    imported(veteran, archive)
    assert everything(veteran) == before

    delete_member(veteran)
    assert not Import.objects.exists()
    assert not Item.objects.exists()
    again = new_member("again")
    empty = everything(again)
    job = imported(again, archive)
    assert everything(again) == before
    undone(job)
    assert everything(again) == msgspec.structs.replace(empty, people=[one for one in before.people if one.is_blocked])


def test_it_round_trips_to_a_site_that_has_none_of_the_films_or_people(veteran, friend):
    before, archive = everything(veteran), export_archive(veteran).read()
    for member in (veteran, friend):
        delete_member(member)
    Film.objects.all().delete()
    namesake, again = new_member("friend"), new_member("again")
    job = imported(again, archive)
    assert everything(again) == msgspec.structs.replace(before, people=before.people[1:])
    assert not namesake.links_in.exists()
    assert "friend" in job.history.notes[0]


def test_the_export_holds_what_the_member_did_among_others(owner, friend, film):
    review = Review.objects.create(member=friend, film=film, text="Theirs")
    like(owner, review)
    add_comment(owner, review, "Mine")
    activity = json.loads(files_of(owner)["filmtrust.json"])["activity"]
    assert [activity["likes"][0]["review_by"], activity["comments"][0]["film"]] == ["friend", film.title]
    block(friend, owner)
    text = files_of(owner)["filmtrust.json"]
    assert ("Mine" in text, '"friend"' in text) == (True, False)


def test_an_old_export_leaves_an_established_profile_alone(veteran):
    archive = export_archive(veteran).read()
    update_profile(veteran, display_name="New", bio="", visibility="members")
    imported(veteran, archive)
    assert everything(veteran).profile.display_name == "New"


def test_a_damaged_film_fails_alone_and_a_newer_format_is_refused(veteran):
    export = json.loads(files_of(veteran)["filmtrust.json"])
    export["films"][0]["rating"]["score"] = 7
    export["films"][1]["viewings"] = "many"
    job = imported(new_member("again"), json.dumps(export))
    assert (job.items.filter(outcome="error").count(), job.items.count()) == (2, len(export["films"]))
    refused = imported(veteran, json.dumps(export | {"filmtrust": 99}))
    assert (refused.status, "newer" in refused.message) == (Status.FAILED, True)


def test_the_letterboxd_files_keep_private_entries_apart_and_formulas_inert(veteran):
    files = files_of(veteran)
    shared, private = files["letterboxd/films.csv"], files["letterboxd/private-films.csv"]
    assert shared.splitlines()[:3] == [
        "tmdbID,imdbID,Title,Year,Directors,Rating,WatchedDate,Rewatch,Tags,Review",
        ",,Harbour Lights,2000,A. Director,3.0,2015-06-07,,,",
        ',,Harbour Lights,2000,A. Director,4.5,2021-03-03,true,"cinema, with Sam",<p><em>Better</em> now.</p>',
    ]
    assert ",tt0000077,'=Secret,,,0.5,,,," in private
    assert "a &lt; b" in private
    assert "Secret" not in shared
    assert "Still To See" in files["letterboxd/watchlist.csv"]

    again = new_member("again")
    for text in (shared, private):
        imported(again, text)
    assert set(again.ratings.values_list("film", "stars")) == set(veteran.ratings.values_list("film", "stars"))


def test_letterboxd_files_are_split_at_its_limit(veteran, monkeypatch):
    whole = files_of(veteran)["letterboxd/films.csv"].splitlines()
    monkeypatch.setattr(letterboxd_csv, "MOST_BYTES", 120)
    parts = [text.splitlines() for name, text in files_of(veteran).items() if name.startswith("letterboxd/films-")]
    assert len(parts) > 1
    assert {part[0] for part in parts} == {whole[0]}
    assert [line for part in parts for line in part[1:]] == whole[1:]


@pytest.mark.parametrize("path", ["/settings/export/", "/api/v1/export/"])
def test_the_download(veteran, browser, visitor, path):
    response = browser.get(path)
    assert "filmtrust-owner-" in response["Content-Disposition"]
    assert "filmtrust.json" in zipfile.ZipFile(io.BytesIO(response.getvalue())).namelist()
    assert visitor.get(path).status_code in (302, 401)


def test_a_member_can_leave_through_the_api(owner, browser):
    assert browser.delete("/api/v1/me/", {"password": "wrong"}, content_type="application/json").status_code == 400
    assert browser.delete("/api/v1/me/", {"password": PASSWORD}, content_type="application/json").status_code == 204
    assert not type(owner).objects.exists()
