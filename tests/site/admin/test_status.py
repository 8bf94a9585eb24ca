from datetime import timedelta
from itertools import permutations

import numpy as np
import pytest
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.community.membership import set_suspended
from filmtrust.films.models import Film
from filmtrust.jobs import heartbeat
from filmtrust.jobs.models import Heartbeat, Job, Kind, Queue
from filmtrust.jobs.services import enqueue
from filmtrust.ratings.models import STARS, Rating
from filmtrust.ratings.services import rate
from filmtrust.recommendations.build import build
from filmtrust.recommendations.models import Build
from filmtrust.recommendations.shape import Shape
from filmtrust.recommendations.snapshots import current_build
from filmtrust.status import accuracy, selectors
from filmtrust.status.models import Measurement
from filmtrust.trust.models import Link
from filmtrust.trust.services import follow, set_level
from tests.club import change_site, new_member, signed_in
from tests.privacy.sight import text_of

STATUS = "/admin/status/"


@pytest.fixture
def admin(boss):
    return signed_in(boss)


def test_every_admin_page_says_when_a_worker_is_missing(admin):
    for path in ("/admin/", STATUS, "/admin/films/film/", "/admin/catalogue/load/", "/admin/core/site/"):
        assert "No worker is running." in admin.get(path, follow=True).text
    heartbeat.beat(Queue.values)
    assert "No worker" not in admin.get("/admin/").text
    Heartbeat.objects.filter(role="site").update(at=timezone.now() - timedelta(seconds=21))
    assert "No worker is running for the site queue" in admin.get("/admin/").text


def test_each_host_answers_for_itself_and_old_ones_are_forgotten(admin):
    for host, days in (("elsewhere", 0), ("replaced", 2)):
        Heartbeat.objects.create(role="site", host=host, at=timezone.now() - timedelta(days=days))
    Heartbeat.objects.create(role="errands", host="last", at=timezone.now() - timedelta(days=9))
    assert "On elsewhere</small>" in admin.get(STATUS).text
    assert not heartbeat.has_beaten_lately("site")
    heartbeat.forget_old_hosts()
    assert set(Heartbeat.objects.values_list("host", flat=True)) == {"elsewhere", "last"}
    heartbeat.beat(["site"])
    assert (heartbeat.has_beaten_lately("site"), heartbeat.has_beaten_lately("scheduler")) == (True, False)


def test_failed_jobs_are_shown_and_retried(admin, owner):
    enqueue(Kind.BUILD)
    enqueue(Kind.REFRESH, [987654])
    Job.objects.update(due_at=timezone.now() + timedelta(hours=1), attempts=5, error="MemoryError")
    enqueue(Kind.LOAD, [1])
    page = admin.get(STATUS).text
    assert all(part in page for part in ("Build a snapshot", "Some work for members", "MemoryError", "Queued"))
    assert not any(part in page for part in ("987654", "Refresh"))
    admin.post(STATUS, {"retry": "build"})
    assert Job.objects.failed().get().kind == Kind.REFRESH
    admin.post(STATUS, {"retry": "unlisted"})
    assert Job.objects.claimable().filter(attempts=0).count() == 3


def test_a_backlog_is_counted_roughly(site):
    enqueue(Kind.REFRESH, range(27), delay=timedelta(minutes=-2))
    enqueue(Kind.REFRESH, range(100, 200))
    assert selectors.backlogs() == {"members": 20, "site": 0, "errands": 0}


def test_in_a_club_of_three_no_secret_moves_the_page(admin, owner, friend, film):
    rate(friend, film, 4)
    build(0)()
    Build.objects.update(learned_at=timezone.now() - timedelta(days=3))
    Job.objects.all().delete()
    before = text_of(admin.get(STATUS))
    assert "3\xa0days old" in before

    rate(owner, film, 1, private=True)
    for level in (1, 9):
        set_level(owner, friend, level)
    enqueue(Kind.BUILD)
    Job.objects.update(due_at=timezone.now() - timedelta(hours=1))
    assert text_of(admin.get(STATUS)) == before
    build(0)()
    assert text_of(admin.get(STATUS)) == before

    rate(friend, film, 3)
    build(0)()
    assert "0\xa0minutes old" in admin.get(STATUS).text


def test_the_networks_shape(site):
    a, b, c, d, e, loner, gone = map(new_member, "abcdefg")
    for pair in ((a, b), (b, a), (a, c), (d, e), (gone, a), (loner, gone)):
        follow(*pair)
    set_level(c, d, -1)
    set_suspended(gone, True)
    build(0)()
    network = selectors.network(current_build())
    assert network.shape == Shape(follows=4, returned=2, following=3, linked=5, components=2, largest=3)
    assert (network.members, network.reciprocity, network.follow_nobody, network.alone) == (6, 50, 3, 1)


def test_too_few_ratings_are_not_measured(admin, owner, film):
    rate(owner, film, 4)
    build(0)()
    accuracy.measure(0)()
    assert "too few ratings" in admin.get(STATUS).text
    assert not Measurement.objects.exists()


def fill(stars):
    members = Member.objects.bulk_create(Member(username=f"m{number}") for number in range(len(stars)))
    films = Film.objects.bulk_create(Film(title=f"F{number}") for number in range(len(stars[0])))
    cells = np.ndenumerate(stars)
    Rating.objects.bulk_create(Rating(member=members[m], film=films[f], stars=value) for (m, f), value in cells)
    build(0)()
    accuracy.measure(0)()
    return Measurement.objects.get()


def test_ratings_that_are_noise_cannot_be_predicted(admin):
    """A model that had seen the hidden ratings would do better than their spread, which is 1.44."""
    measured = fill(np.random.default_rng(1).choice(STARS, (30, 30)))
    assert (measured.rating_count, measured.rmse > 1.3, measured.is_decisive) == (90, True, False)
    assert "cannot tell it from the baseline" in admin.get(STATUS).text


def test_two_camps_of_taste_beat_the_averages_and_are_measured_again_only_after_a_change(admin, owner, film):
    measured = fill(np.add.outer(range(40), range(40)) % 2 * 3 + 1.5)
    assert measured.mae < measured.baseline_mae / 2
    assert "It beats the baseline" in admin.get(STATUS).text

    def is_due():
        accuracy.review(0)()
        return Job.objects.filter(kind=Kind.MEASURE).exists()

    Measurement.objects.update(measured_at=timezone.now() - timedelta(days=2))
    assert not is_due()
    Build.objects.update(digest="changed")
    assert is_due()


def test_no_level_or_private_rating_moves_the_accuracy(film):
    change_site(prediction_model="trustwalker")
    fill(np.random.default_rng(1).choice(STARS, (5, 110)))
    raters = list(Member.objects.filter(username__startswith="m"))
    for one, other in permutations(raters, 2):
        follow(one, other)
    accuracy.measure(0)()
    before = Measurement.objects.get().rmse
    Link.objects.filter(trusted__in=raters[:2]).update(level=10, shared_level=9)
    rate(raters[0], film, 1, private=True)
    accuracy.measure(0)()
    assert Measurement.objects.get().rmse == before
