"""Logging the film. Each guest does so for themselves, and nobody else is told."""

from datetime import UTC, date, datetime, time, timedelta

from django.db.models import Q
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.core.transactions import atomic
from filmtrust.nights.models import Guest, Night, Reply
from filmtrust.nights.services import take_seat
from filmtrust.ratings.diary.services import FURTHEST_AHEAD, Log, log_viewing
from filmtrust.ratings.models import Viewing

TAG = "movie night"


@atomic
def log_night(
    member: Member,
    night: Night,
    *,
    film: int | None = None,
    watched_on: date | None = None,
    stars: float | None = None,
    is_rewatch: bool | None = None,
    private: bool = False,
) -> Viewing:
    """Puts the film in the member's diary, unless it is there. Any stars become their rating too.

    `film` is the id of the one that they mean, as the host may have changed it since they looked.
    """
    guest = take_seat(member, night)
    if guest.reply != Reply.GOING:
        raise RefusedError("Accept the invitation first.")
    if film not in (None, night.film_id):
        raise RefusedError("The host has changed the film, so nothing was logged.")
    if night.film is None or not can_be_logged(night):
        raise RefusedError("You can log the film once it is chosen and the day has come.")
    if entry := entry_for(guest, night):
        return entry
    log = Log(
        watched_on=watched_on or night.date or timezone.localdate(),
        is_rewatch=had_seen(member, night) if is_rewatch is None else is_rewatch,
        stars=stars,
        as_rating=True,
        tags=[TAG],
        private=private,
    )
    guest.viewing = log_viewing(member, night.film, log)
    guest.save(update_fields=["viewing"])
    return guest.viewing


def can_be_logged(night: Night) -> bool:
    return night.day is not None and night.film_id is not None and night.day <= (timezone.now() + FURTHEST_AHEAD).date()


def entry_for(guest: Guest, night: Night) -> Viewing | None:
    """The guest's entry for the film, whether it was logged from here or by hand."""
    that_night = Q(watched_on=night.date) if night.date else Q(watched_on__gte=night.day)
    entries = Viewing.objects.filter(member=guest.member_id, film=night.film_id)
    return entries.filter(Q(pk=guest.viewing_id) | that_night).order_by("pk").first()


def had_seen(member: Member, night: Night) -> bool:
    """Whether they saw the film before the night. A rating given since the credits rolled makes no rewatch."""
    if night.day is None or night.settled_at is None:
        return False
    midnight = datetime.combine(night.day, time(), UTC)
    start = min(max(night.settled_at, midnight), midnight + timedelta(days=1))
    undated = Q(watched_on=None) & (Q(logged_at=None) | Q(logged_at__lt=start))
    return (
        member.viewings.filter(Q(watched_on__lt=night.day) | undated, film=night.film_id).exists()
        or member.ratings.filter(Q(rated_at=None) | Q(rated_at__lt=start), film=night.film_id).exists()
    )
