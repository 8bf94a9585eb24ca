"""Marked secrets are planted, and every route is walked by every kind of reader."""

import re
from datetime import date

import pytest
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialApp
from django.apps import apps
from django.contrib.auth.models import Group
from django.db import transaction
from django.test import Client

from filmtrust.accounts.services import create_api_token, invite, issue_api_token, update_profile
from filmtrust.catalogue.models import Load, Twin
from filmtrust.exports.models import Edition, Export
from filmtrust.exports.services import apply
from filmtrust.lookups.models import FilmData, Search
from filmtrust.nights.services import create_night
from filmtrust.ratings.diary.services import Log, log_viewing
from filmtrust.ratings.lists.services import add_to_list, block, create_list, write_note
from filmtrust.ratings.services import rate
from filmtrust.screening.models import Cluster
from filmtrust.social.reports import report
from filmtrust.social.services import add_comment, like
from filmtrust.trust.services import follow, set_level
from tests.club import change_site, new_film, new_member, signed_in, work
from tests.privacy.routes import routes
from tests.privacy.sight import VARIANTS, plain, text_of
from tests.site.imports.files import DIARY, imported

READERS = {
    "own": {"owner"},
    "friends": {"owner", "friend"},
    "account": {"owner", "staff"},
    "name": {"owner", "friend", "staff"},
    "never": set(),
}
"""Who may read a mark, by the word in it."""
PLANTED = {
    *(f"mark-own-{what}" for what in ("note", "tag", "review", "list", "item", "file", "row", "search", "invitation")),
    *(f"mark-friends-{what}" for what in ("note", "tag", "review", "list", "item", "bio", "comment", "night")),
    *("mark-account-email", "mark-account-report", "mark-account-purpose", "mark-own-token", "mark-name-display"),
}
OWNERS = ("ratings", "trust", "imports", "nights.Night", "social.Comment", "accounts.Invitation", "accounts.ApiToken")
"""The apps and models in which every row is the owner's, or is not for the other readers to change."""


@pytest.fixture
def readers(owner, friend, stranger, boss, film):
    """The owner shares with friends only, on a site that is open to visitors. The stranger follows them."""
    change_site(open_to_visitors=True, blur_secret="mark-never-blur", setup_token="mark-never-setup")
    type(owner).objects.filter(pk=owner.pk).update(email="mark-account-email@example.org")
    update_profile(owner, display_name="mark-name-display", bio="mark-friends-bio", visibility="friends")
    blocked, other = new_member("blocked"), new_film("Another")
    for truster, trusted in ((stranger, owner), (blocked, owner), (owner, blocked)):
        follow(truster, trusted)
    block(owner, blocked)
    set_level(owner, friend, 2)
    for word, seen in (("friends", film), ("own", other)):
        private, mark = word == "own", f"mark-{word}-"
        log = Log(
            date.today(), stars=4, note=f"{mark}note", tags=[f"{mark}tag"], review=f"{mark}review", private=private
        )
        log_viewing(owner, seen, log)
        rate(owner, seen, 4, private=private)
        film_list = create_list(owner, name=f"{mark}list", private=private)
        add_to_list(owner, film_list, film)
        write_note(owner, film_list, film, f"{mark}item")
    review = owner.reviews.get(private=False)
    add_comment(owner, review, "mark-friends-comment")
    like(friend, review)
    report(owner, stranger, reason="spam", details="mark-account-report")
    create_night(owner, name="mark-friends-night", invitees=[friend])
    invite(owner, note="mark-own-invitation")
    issue_api_token(owner, by=None)
    create_api_token(owner, "mark-own-token")
    Authenticator.objects.create(user=owner, type="totp", data={"secret": "mark-never-totp"})
    SocialApp.objects.create(
        provider="openid_connect",
        provider_id="home",
        name="Home",
        secret="mark-never-client",
        settings={"server_url": "none://"},
    )
    researcher = apply(owner, purpose="mark-account-purpose", affiliation="None", accepts_terms=True)
    Export.objects.create(researcher=researcher, edition=Edition.objects.create(kind="anonymised", state="refused"))
    Search.objects.create(member=owner, query="mark-own-search")
    rows = DIARY + "2020-01-01,mark-own-row,1990,x,3,,,2020-01-01\n"
    imported(owner, rows, preview=True, name="mark-own-file")
    Load.objects.create(source="imdb")
    FilmData.objects.update_or_create(pk=1, defaults={"tmdb_token": "mark-never-tmdb"})
    Group.objects.get_or_create(name="Moderators")
    Twin.objects.create(film=film, other=other)
    members = {"owner": owner, "friend": friend, "stranger": stranger, "blocked": blocked, "staff": boss}
    browsers = {name: plain(signed_in(member)) for name, member in members.items()}
    for browser in browsers.values():
        browser.get("/")
    work()
    push = [film.pk, 5, 5.0, 2, 1.0]
    cluster = Cluster.objects.create(
        status="fine", is_discreet=True, pushes=[push], followed_inside=0, followed_outside=0
    )
    cluster.suspects.create(member=owner)
    return browsers | {"anonymous": Client()}


def every_path(wanted):
    paths = {route.name: route.paths() for route in routes() if wanted(route)}
    assert [name for name, some in paths.items() if not some] == [], "Plant a record for these routes."
    return [path for some in paths.values() for path in some]


def test_each_reader_finds_the_marks_that_are_theirs_to_read_and_no_others(readers):
    paths = [*every_path(lambda route: route.takes_get and route.name != "api:schema"), *VARIANTS]
    for name, browser in readers.items():
        found = {mark: path for path in paths for mark in re.findall(r"mark-[a-z]+-[a-z]+", text_of(browser.get(path)))}
        assert {mark: path for mark, path in found.items() if name not in READERS[mark.split("-")[1]]} == {}, name
        assert found.keys() >= {mark for mark in PLANTED if name in READERS[mark.split("-")[1]]}, name


def test_no_request_of_anyone_elses_changes_what_is_the_owners(readers):
    models = [one for one in apps.get_models() if one._meta.app_label in OWNERS or one._meta.label in OWNERS]

    def rows():
        return {(model, repr(row)) for model in models for row in model._base_manager.values() if is_owners(model, row)}

    def is_owners(model, row):
        return model._meta.app_label != "trust" or owner_id in (row.get("truster_id"), row.get("blocker_id"))

    owner_id = int(readers.pop("owner").session["_auth_user_id"])
    before = rows()
    fields = {"do": "undo", "choice": "skipped", "delete": "1", "text": "x", "name": "x", "note": "x", "to": "2"}
    paths = every_path(
        lambda route: route.parameters and not route.name.startswith("admin:") and "block" not in route.name
    )
    for name, browser in readers.items():
        with transaction.atomic():
            for path in paths:
                browser.post(path, fields)
                for method in ("post", "put", "patch", "delete") if path.startswith("/api/") else ():
                    getattr(browser, method)(path, fields, content_type="application/json")
            assert before <= rows(), name
            transaction.set_rollback(True)
