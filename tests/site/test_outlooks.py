"""Everyone's picks after a build."""

import random

import pytest
from django.utils import timezone

from filmtrust.accounts.models import Member, Visibility
from filmtrust.community.datasets import load_dataset
from filmtrust.films.models import Film
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import run_next
from filmtrust.ratings.services import rate
from filmtrust.recommendations import refresh
from filmtrust.recommendations.models import Build, Outlook
from filmtrust.recommendations.selectors import picks
from filmtrust.recommendations.services import request_build
from filmtrust.trust.models import Block, Link
from filmtrust.trust.visibility import outside_networks, visible_members
from tests.club import work
from tests.recommender.communities import community, dataset


@pytest.fixture
def members(site):
    load_dataset(dataset(*community(5, members=9, films=60, rated=0.3, linked=0.4)))
    return list(Member.objects.order_by("pk"))


def shown(member):
    return [(pick.film, pytest.approx(pick.stars, abs=0.011)) for pick in picks(member, 1, 20).predictions]


def test_on_a_large_site_whoever_is_away_has_picks_at_once_and_the_rest_on_coming_back(members, monkeypatch):
    monkeypatch.setattr(refresh, "SMALL_SITE", 5)
    about, away, *_ = members
    Member.objects.filter(pk=about.pk).update(last_login=timezone.now())
    work()
    assert Outlook.objects.count() == len(members)
    assert list(Outlook.objects.exclude(standpoint=b"").values_list("member", flat=True)) == [about.pk]
    assert picks(about, 1, 20).is_fresh

    first, brief = picks(away, 1, 20), shown(away)
    assert (len(brief), first.is_fresh) == (20, False)
    assert all(pick.reasons for pick in first.predictions)
    work()
    assert (shown(away), picks(away, 1, 20).is_fresh, picks(away, 1, 20).has_more) == (brief, True, True)


def test_picks_made_together_are_those_made_alone(members):
    work()
    together = list(map(shown, members))
    for member in members:
        refresh.refresh(member.pk)()
    assert list(map(shown, members)) == together


def test_slow_picks_do_not_overwrite_a_later_refresh(members):
    run_next(Job.objects.filter(kind=Kind.BUILD))
    member = members[0]
    save_late = refresh.pick(member.pk // refresh.MEMBERS_PER_JOB)
    rate(member, Film.objects.exclude(ratings__member=member).earliest("pk"), 0.5)
    run_next(Job.objects.filter(kind=Kind.REFRESH))
    newer = bytes(Outlook.objects.get(member=member).picks)
    save_late()
    assert bytes(Outlook.objects.get(member=member).picks) == newer
    assert Outlook.objects.count() > 1


def test_a_slow_refresh_does_not_overwrite_picks_from_a_later_build(members):
    work()
    save_late = refresh.refresh(members[0].pk)
    request_build()
    work()
    save_late()
    assert Outlook.objects.get(member=members[0]).build == Build.objects.get()


@pytest.mark.parametrize("seed", range(4))
def test_the_network_passes_on_only_what_each_member_may_see(members, seed):
    draw = random.Random(seed)
    for member in members:
        member.visibility = draw.choice(Visibility.values)
        member.is_active, member.is_vouched = draw.random() < 0.85, draw.random() < 0.7
        member.save()
    Block.objects.bulk_create(Block(blocker=one, blocked=other) for one, other in [draw.sample(members, 2)])
    hidden = outside_networks([member.pk for member in members])
    for member in members:
        friends = set(Link.objects.filter(truster=member, following=True).values_list("trusted", flat=True))
        heard = {
            other.pk
            for other in visible_members(member)
            if other.pk in friends or (other.is_vouched and other.visibility != Visibility.FRIENDS)
        }
        assert set(hidden[member.pk]) == {other.pk for other in members} - heard - {member.pk}


def test_having_no_picks_is_not_fresh_while_a_build_may_bring_some(owner):
    refresh.refresh(owner.pk)()
    assert picks(owner, 1, 20).is_fresh
    load_dataset(dataset(*community(5, members=9, films=60, rated=0.3, linked=0.4)))
    assert not picks(owner, 1, 20).is_fresh
    work()
    assert (picks(owner, 1, 20).is_fresh, len(shown(owner))) == (True, 20)
