"""Fixtures for a small site: an owner, a friend who follows and is followed by them, and a stranger."""

import html5lib
import pytest
from django.core.cache import cache
from django.test import Client, TestCase
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.accounts.services import update_profile
from filmtrust.core.models import Site
from filmtrust.films.models import Film
from filmtrust.films.services import add_film
from filmtrust.jobs.models import Job
from filmtrust.jobs.runner import run_next
from filmtrust.recommendations.selectors import picks, predictions
from filmtrust.trust.services import follow

PASSWORD = "a long test phrase"


class Browser(Client):
    """A client that checks every page it is sent for valid HTML."""

    def request(self, **request):
        response = super().request(**request)
        if response.get("Content-Type", "").startswith("text/html") and response.content.startswith(b"<!doctype"):
            html5lib.HTMLParser(strict=True).parse(response.text)
        return response

    def htmx(self, path, data=None):
        send = self.get if data is None else self.post
        return send(path, data, headers={"HX-Request": "true"})

    def put_json(self, path, data):
        return self.put(path, data, content_type="application/json")


def new_member(username, **fields):
    return Member.objects.create_user(username, password=PASSWORD, **fields)


def new_film(title, year=2000, **fields):
    return add_film(Film(title=title, year=year, **fields))


def signed_in(member):
    browser = Browser()
    browser.force_login(member)
    return browser


def set_visibility(member, visibility):
    update_profile(member, display_name=member.display_name, bio=member.bio, visibility=visibility)


def change_site(**settings):
    Site.objects.filter(pk=Site.current().pk).update(**settings)


def work():
    """Does what the workers would, without waiting for delayed jobs. No job may fail."""
    while Job.objects.filter(attempts=0).update(due_at=timezone.now()):
        with TestCase.captureOnCommitCallbacks(execute=True):
            while run_next(Job.objects.all()):
                pass
    assert not Job.objects.exists()


def predict(member, film):
    predictions(member, [film.pk])
    work()
    return predictions(member, [film.pk]).predictions[0]


def picked(member):
    work()
    return [prediction.film for prediction in picks(member, 1, 50).predictions]


@pytest.fixture
def site(db):
    cache.clear()
    change_site(blur_secret="fixed for tests")


@pytest.fixture
def owner(site):
    return new_member("owner", display_name="The Owner")


@pytest.fixture
def friend(owner):
    member = new_member("friend")
    follow(owner, member)
    follow(member, owner)
    return member


@pytest.fixture
def stranger(site):
    return new_member("stranger")


@pytest.fixture
def boss(site):
    return new_member("boss", is_staff=True, is_superuser=True)


@pytest.fixture
def film(site):
    return new_film("Harbour Lights", director="A. Director")


@pytest.fixture
def browser(owner):
    return signed_in(owner)


@pytest.fixture
def visitor(site):
    return Browser()
