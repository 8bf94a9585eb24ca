"""The admin's pages on a synthetic site of 100,000 members, a million ratings and 500,000 follows."""

import tempfile
import time

import numpy as np
import requests

from benchmarks.sites import query, signed_in
from tests.live.site import LiveSite

ROUNDS = 9
FILL = """
import numpy as np
from django.db import transaction
from django.utils import timezone
from filmtrust.accounts.models import Invitation, Member
from filmtrust.core.bulk import insert_rows
from filmtrust.films.models import Film
from filmtrust.ratings.models import Rating, Viewing
from filmtrust.server.preparation import prepare_site
from filmtrust.trust.models import Link

prepare_site()
random, now = np.random.default_rng(0), timezone.now()
with transaction.atomic():
    Member.objects.create(username="host", is_staff=True, is_superuser=True)
    new = (Member(username=f"m{n}", display_name=f"Person {n}", email=f"m{n}@example.org") for n in range(100_000))
    members = [member.pk for member in Member.objects.bulk_create(new)]
    films = [film.pk for film in Film.objects.bulk_create(Film(title=f"Film {n}") for n in range(10_000))]
    heavy = members[0]
    rated = {*zip(random.choice(members, 10**6).tolist(), random.choice(films, 10**6).tolist())}
    own = [(heavy, film) for film in films[:5000]]
    rows = [(*pair, int(random.integers(1, 11)) / 2) for pair in sorted(rated | {*own})]
    insert_rows(Rating, ["member_id", "film_id", "stars"], rows, common={"private": False})
    Viewing.objects.bulk_create(Viewing(member_id=member, film_id=film) for member, film in own)
    links = {*map(tuple, random.choice(members, (500_000, 2)).tolist())}
    links |= {(heavy, other) for other in members[1:501]} | {(other, heavy) for other in members[1:5001]}
    common = {"following": True, "shared_level": 6, "created_at": now}
    insert_rows(Link, ["truster_id", "trusted_id"], sorted(link for link in links if len({*link}) > 1), common=common)
    Invitation.objects.bulk_create(Invitation(inviter_id=member) for member in members[:20_000])
"""
BACKLOG = """
INSERT INTO jobs_job (kind, subject, queue, priority, due_at, attempts, error)
SELECT 'refresh', id, 'members', 4, '2100-01-01', 0, '' FROM accounts_member"""
BARE, MEMBERS = "/api/v1/me/", "/admin/accounts/member/"
PATHS = (
    BARE,
    "/admin/",
    "/admin/status/",
    MEMBERS,
    f"{MEMBERS}?p=2000",
    f"{MEMBERS}?o=2",
    f"{MEMBERS}?q=m4242",
    f"{MEMBERS}?is_active__exact=0",
    f"{MEMBERS}2/change/",
    f"{MEMBERS}2/delete/",
    "/admin/accounts/invitation/",
    "/admin/films/film/",
)


def seconds(send, *arguments, **options):
    start = time.perf_counter()
    assert send(*arguments, **options, allow_redirects=False).status_code < 400, arguments
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as scratch, LiveSite(scratch) as site, requests.Session() as browser:
        site.run("shell", "--verbosity=0", "--command", FILL)
        query(site, BACKLOG)
        site.serve()
        browser.trust_env = False
        browser.cookies.set(*signed_in(site, "host").headers["Cookie"].split("="))
        times = np.median([[seconds(browser.get, site.url + path) for path in PATHS] for _ in range(ROUNDS)], axis=0)
        print("| Path | ms | Times bare |\n|---|---|---|")
        for path, taken in zip(PATHS, times, strict=True):
            print(f"| `{path}` | {taken * 1000:.0f} | {taken / times[0]:.1f} |")
        form = {"post": "yes", "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        taken = seconds(browser.post, f"{site.url}{MEMBERS}2/delete/", form)
        assert not query(site, "SELECT 1 FROM accounts_member WHERE username = 'm0'")
        print(f"Deleting a member with 5,000 ratings, 5,000 viewings and 5,000 followers: {taken:.2f} s")


if __name__ == "__main__":
    main()
