"""A club that is large enough to export, and ways to read what comes of it."""

import csv
import io
import json
from zipfile import ZipFile

import numpy as np
from django.test import TestCase

from filmtrust.accounts.models import Member
from filmtrust.exports import services
from filmtrust.exports.selectors import exports_of, progress_of
from filmtrust.films.models import Film
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import run_next
from filmtrust.ratings.models import Rating
from filmtrust.trust.models import Link

CONSENTING = {"in_anonymised_research": True, "in_pseudonymised_research": True}


def fill_club(prefix="rater", size=40, **fields):
    """Each member rates 15 of 60 films, and follows the next."""
    random, source = np.random.default_rng(1), fields.get("source")
    films = Film.objects.bulk_create(Film(title=f"Film {number}", year=1990) for number in range(60))
    members = Member.objects.bulk_create(Member(username=f"{prefix}-{number}", **fields) for number in range(size))
    Rating.objects.bulk_create(
        Rating(member=member, film=films[film], stars=random.integers(1, 11) / 2, source=source)
        for member in members
        for film in random.choice(60, 15, replace=False)
    )
    Link.objects.bulk_create(
        Link(truster=one, trusted=other, following=True, level=10, shared_level=3, source=source)
        for one, other in zip(members, [*members[1:], members[0]], strict=True)
    )
    return members


def applied(member, **fields):
    return services.apply(
        member, **{"purpose": "Cold start", "affiliation": "A college", "accepts_terms": True} | fields
    )


def approved(member, admin):
    researcher = applied(member)
    services.approve(researcher, by=admin)
    services.approve_pseudonymised(researcher, by=admin)
    return researcher


def work_on_exports():
    with TestCase.captureOnCommitCallbacks(execute=True):
        while run_next(Job.objects.filter(kind=Kind.EXPORT)):
            pass


def made(member, kind="anonymised"):
    export = services.request_export(member, kind)
    work_on_exports()
    return fresh(export)


def fresh(export):
    return exports_of(export.researcher.member).get(pk=export.pk)


def state_of(export):
    return progress_of(fresh(export)).state


def downloaded(export):
    with services.download(fresh(export)).file as file, ZipFile(file) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def rows(text):
    return list(csv.reader(io.StringIO(text)))[1:]


def sheet(files):
    return json.loads(files["datasheet.json"])
