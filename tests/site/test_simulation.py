from collections import Counter
from datetime import timedelta

import numpy as np
from django.apps import apps
from django.db.models import F, Max, Min
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.community.camps import CAMPS, simulate
from filmtrust.community.simulation import add_simulation, open_demo_account, remove_simulation
from filmtrust.films.models import Film
from filmtrust.films.starter import load_starter_catalogue
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import finish
from filmtrust.jobs.services import enqueue
from filmtrust.ratings.models import ListItem, Rating, Review, Viewing
from filmtrust.ratings.services import rate
from filmtrust.recommendations import snapshots, stored
from filmtrust.recommendations.selectors import picks
from filmtrust.social.feed.stories import friends_feed
from filmtrust.trust.services import set_level
from tests.club import signed_in, work


def row_counts():
    return {model: model.objects.count() for model in apps.get_models() if model._meta.app_label != "sessions"}


def test_trust_is_graded_and_higher_within_a_camp():
    community = simulate([camp.loves for camp in CAMPS] * 40)
    within, across = (
        [level for a, b, level in community.links if ((a - b) % len(CAMPS) == 0) == same] for same in (1, 0)
    )
    assert len(set(community.names)) == 300
    assert set(Counter(within + across)) == {-1, *range(2, 11)}
    assert np.mean(within) > np.mean(across) + 3


def test_it_gives_the_admin_explained_picks_and_leaves_no_trace(boss):
    load_starter_catalogue()
    rate(boss, Film.objects.earliest("pk"), 4)
    work()
    before = row_counts()

    add_simulation()
    add_simulation()
    browser = signed_in(boss)
    finish(Job.objects.filter(kind__in=[Kind.BUILD, Kind.STEP]))
    enqueue(Kind.REFRESH, [boss.pk])
    finish(Job.objects.filter(kind=Kind.REFRESH, subject=boss.pk))
    simulated = Member.objects.exclude(pk=boss.pk)
    assert len(simulated) == 300
    assert all(member.is_simulated and not member.has_usable_password() for member in simulated)
    assert sum(pick.reasons[0].kind == "friends" for pick in picks(boss, 1, 12).predictions) >= 6
    assert "simulated" in browser.get(simulated[0].get_absolute_url()).text
    assert "Remove the simulated community" in browser.get("/invitations/").text

    buff = Member.objects.get(username=open_demo_account()[0])
    for tab, marks in (("diary", ["Rewatch", 'class="tag"']), ("reviews", ["prose"]), ("lists", ["My top ten"])):
        page = browser.get(f"/people/{buff.username}/{tab}/").text
        assert all(mark in page for mark in marks)
    assert browser.get(f"/people/{buff.username}/watchlist/").text.count('class="card"') == 24
    assert not ListItem.objects.filter(film_list__is_watchlist=True, film__ratings__member=F("film_list__member"))
    dates = Rating.objects.exclude(member=boss).aggregate(first=Min("rated_at"), last=Max("rated_at"))
    assert dates["first"] + timedelta(days=1000) < dates["last"] < timezone.now()
    assert not Viewing.objects.filter(watched_on__year__lt=F("film__year"))
    assert any(story.total > 1 for story in friends_feed(buff, 30).stories)
    assert Review.objects.values("text").distinct().count() > 0.9 * Review.objects.count() > 500
    assert Review.objects.dates("written_at", "month").count() > 30
    assert Review.objects.exclude(viewing=None).count() == Review.objects.filter(viewing__film=F("film")).count() > 0

    set_level(boss, simulated[0], -1)
    remove_simulation()
    assert picks(boss, 1, 12).predictions == []
    work()
    assert row_counts() == before
    assert len(stored.keys()) == 1
    assert snapshots.load(snapshots.current_build()).ratings.nnz == 1
