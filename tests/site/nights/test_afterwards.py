from datetime import date, timedelta

import pytest
from django.utils import timezone

from filmtrust.core.errors import RefusedError
from filmtrust.nights import services, voting
from filmtrust.nights.afterwards import log_night
from filmtrust.ratings.diary.services import Log, log_viewing
from filmtrust.ratings.models import Viewing
from filmtrust.ratings.services import rate
from tests.club import new_film, signed_in
from tests.site.nights.party import night_of, pages_seen, url

DAY = date(2024, 3, 8)


@pytest.fixture
def night(owner, friend, film):
    night = night_of(owner, friend, date=DAY)
    voting.settle(owner, night, film)
    return night


def test_one_tap_logs_it_once_in_my_own_diary_and_nobody_is_told(owner, friend, film, night):
    before, theirs = pages_seen(owner, night), signed_in(friend)
    for _ in range(2):
        theirs.post(url("log_night", night), {"film": film.pk, "stars": "4.5", "private": "on"})
    entries = Viewing.objects.values_list("member", "film", "watched_on", "stars", "is_rewatch", "private")
    assert list(entries) == [(friend.pk, film.pk, DAY, 4.5, False, True)]
    assert list(friend.ratings.values_list("stars", "private")) == [(4.5, True)]
    assert "It is in" in theirs.get(url("night", night)).text
    assert pages_seen(owner, night) == before

    services.edit_night(owner, night, name="Moved", date=DAY + timedelta(days=1))
    log_night(friend, night)
    services.cancel_night(owner, night)
    assert Viewing.objects.count() == 1


def test_an_entry_made_by_hand_counts(friend, film, night):
    assert log_viewing(friend, film, Log(DAY)) == log_night(friend, night)


@pytest.mark.parametrize(
    ("history", "is_rewatch"),
    [
        (lambda member, film: log_viewing(member, film, Log(DAY - timedelta(days=400), private=True)), True),
        (lambda member, film: member.ratings.create(film=film, stars=3, rated_at=None), True),
        (lambda member, film: member.ratings.create(film=film, stars=3, rated_at="2024-01-01T00:00Z"), True),
        (lambda member, film: rate(member, film, 3), False),
    ],
    ids=["logged before", "rated at no date", "rated before", "rated since"],
)
def test_it_is_a_rewatch_only_if_seen_before_the_night(friend, film, night, history, is_rewatch):
    history(friend, film)
    assert log_night(friend, night).is_rewatch == is_rewatch


def test_nothing_is_logged_early_or_for_a_film_that_has_changed(owner, friend, film, night):
    other = new_film("Other")
    voting.reopen(owner, night)
    with pytest.raises(RefusedError, match="once it is chosen"):
        log_night(friend, night)
    pages_seen(owner, night)
    voting.settle(owner, night, other)
    signed_in(friend).post(url("log_night", night), {"film": film.pk})
    refusal = signed_in(friend).post(url("api:night_log", night), {"film": film.pk}, "application/json")
    assert "has changed the film" in refusal.text
    services.edit_night(owner, night, name="Later", date=timezone.localdate() + timedelta(days=3))
    with pytest.raises(RefusedError, match="the day has come"):
        log_night(friend, night)
    assert not Viewing.objects.exists()
