"""Helpers for tests of movie nights."""

import re

from django.urls import reverse

from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import run_next
from filmtrust.nights.selectors import company_at
from filmtrust.nights.services import accept, create_night, redraw
from filmtrust.nights.shortlist import shortlist_at
from filmtrust.trust.services import follow
from tests.club import signed_in


def night_of(host, *guests, **fields):
    for guest in guests:
        follow(host, guest)
    night = create_night(host, name="Friday", invitees=guests, **fields)
    for guest in guests:
        accept(guest, night)
    draw()
    return night


def draw():
    """Runs the shortlists' jobs, and no build."""
    jobs = Job.objects.filter(kind=Kind.SHORTLIST)
    while run_next(jobs):
        pass
    assert not jobs.exists()


def look(member, night):
    night.refresh_from_db()
    return shortlist_at(member, night, company_at(member, night))


def titles(night):
    redraw(night)
    draw()
    return [option.film.title for option in look(night.host, night).options]


def url(name, night, *more):
    return reverse(name, args=[night.pk, *more])


def pages_seen(member, night):
    redraw(night)
    draw()
    browser = signed_in(member)
    paths = ["/nights/", url("night", night), url("night_guests", night)]
    return [re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", browser.get(path).text) for path in paths]
