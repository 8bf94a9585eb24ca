"""A club of six that has opened its doors."""

from types import SimpleNamespace

import pytest

from filmtrust.accounts.models import Member
from filmtrust.accounts.services import invite
from filmtrust.community.membership import admit
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import run_next
from filmtrust.jobs.services import enqueue
from filmtrust.ratings.models import Rating
from filmtrust.ratings.services import rate
from filmtrust.recommendations.services import request_build
from tests.club import change_site, new_film


@pytest.fixture
def club(site):
    """All have rated the hits, and all but the last the flops."""
    members = [Member.objects.create(username=f"member{n}") for n in range(6)]
    flops, hits = ([new_film(f"{kind} {n}") for n in range(3)] for kind in ("Flop", "Hit"))
    Rating.objects.bulk_create(Rating(member=one, film=film, stars=1.5) for one in members[:5] for film in flops)
    Rating.objects.bulk_create(Rating(member=one, film=film, stars=4) for one in members for film in hits)
    change_site(open_to_join=True)
    request_build()
    return SimpleNamespace(members=members, flops=flops, hits=hits)


def joined(username, by=None, **fields):
    admit(member := Member(username=username, **fields), by and invite(by))
    return member


def push(club, count, name="fake", private=False, **fields):
    fakes = [joined(f"{name}{n}", **fields) for n in range(count)]
    for fake in fakes:
        for film in club.flops:
            rate(fake, film, 5, private=private)
    return fakes


def screened():
    enqueue(Kind.SCREEN)
    run_next(Job.objects.filter(kind=Kind.SCREEN))
    assert not Job.objects.filter(kind=Kind.SCREEN).exists()
