"""Hosting a night, and answering an invitation. A night's row is locked first, so that changes to it take turns."""

from collections.abc import Collection
from dataclasses import asdict
from datetime import date

from django.utils import timezone
from django.utils.formats import date_format

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.core.transactions import a_moment_ago, atomic, take_turn
from filmtrust.films.browsing import Wish
from filmtrust.jobs.models import Kind, Priority
from filmtrust.jobs.services import enqueue
from filmtrust.nights import news
from filmtrust.nights.models import LONGEST_NAME, MOST_GUESTS, MOST_OPEN_NIGHTS, Guest, Night, Reply, SentInvitation
from filmtrust.nights.party import guests
from filmtrust.ratings.checks import check_length
from filmtrust.social import limits
from filmtrust.trust.selectors import friends


@atomic
def create_night(host: Member, *, name: str, date: date | None = None, invitees: Collection[Member] = ()) -> Night:
    _check_name(name)
    take_turn("nights", host.pk)
    seats = {invitee.pk: Reply.INVITED for invitee in invitees} | {host.pk: Reply.GOING}
    for twin in Night.objects.filter(host=host, name=name, date=date, created_at__gt=a_moment_ago()):
        if dict(twin.guests.values_list("member", "reply")) == seats:
            return twin
    if Night.objects.filter(host=host, film=None).count() >= MOST_OPEN_NIGHTS:
        raise RefusedError(f"You can plan {MOST_OPEN_NIGHTS} nights at once. Choose a film for one, or cancel one.")
    night = Night.objects.create(host=host, name=name, date=date)
    night.guests.create(member=host, reply=Reply.GOING)
    invite(host, night, invitees)
    redraw(night)
    return night


@atomic
def edit_night(host: Member, night: Night, *, name: str, date: date | None) -> None:
    take_chair(host, night)
    _check_name(name)
    has_moved = date != night.date
    night.name, night.date = name, date
    night.save(update_fields=["name", "date"])
    if has_moved:
        news.tell_party(night, news.DATE, f"moved “{name}” to {date_format(date, 'l j F')}" if date else "")


@atomic
def set_filters(host: Member, night: Night, wish: Wish, *, allows_rewatches: bool) -> None:
    take_chair(host, night)
    night.filters = {name: value for name, value in asdict(wish).items() if value}
    night.allows_rewatches = allows_rewatches
    night.save(update_fields=["filters", "allows_rewatches"])
    redraw(night)


@atomic
def cancel_night(host: Member, night: Night) -> None:
    """Diary entries stay with their owners."""
    take_chair(host, night)
    news.tell_of_cancelling(night)
    Night.objects.filter(pk=night.pk).delete()


@atomic
def invite(host: Member, night: Night, invitees: Collection[Member]) -> None:
    """Someone who has said no is asked again."""
    take_chair(host, night)
    wanted = {invitee.pk for invitee in invitees}
    if friends(host).filter(pk__in=wanted).count() < len(wanted):
        raise RefusedError("You can invite only people you follow.")
    present = set(guests().filter(night=night).exclude(reply=Reply.DECLINED).values_list("member", flat=True))
    if len(present | wanted) > MOST_GUESTS:
        raise RefusedError(f"A night is for {MOST_GUESTS} people at most, with you.")
    new = sorted(wanted - present)
    _count_invitations(host, new)
    night.guests.filter(member__in=new).delete()
    Guest.objects.bulk_create(Guest(night=night, member_id=pk) for pk in new)
    news.tell_of_invitation(night, new)


@atomic
def remove_guest(host: Member, night: Night, member: Member) -> None:
    take_chair(host, night)
    if member == host:
        raise RefusedError("You are the host. You can cancel the night instead.")
    night.guests.filter(member=member).delete()
    news.forget(night, member)
    redraw(night)


@atomic
def accept(member: Member, night: Night) -> None:
    guest = take_seat(member, night)
    if guest.reply != Reply.GOING:
        guest.reply = Reply.GOING
        guest.save(update_fields=["reply"])
        news.tell_of_acceptance(night, member)
        redraw(night)


@atomic
def decline(member: Member, night: Night) -> None:
    """Turns an invitation down, or leaves. Their votes and their taste go with them."""
    guest = take_seat(member, night)
    if member.pk == night.host_id:
        raise RefusedError("You are the host. You can cancel the night instead.")
    guest.votes.all().delete()
    Guest.objects.filter(pk=guest.pk).update(reply=Reply.DECLINED, viewing=None)
    news.forget(night, member)
    redraw(night)


def redraw(night: Night) -> None:
    enqueue(Kind.SHORTLIST, [night.pk], Priority.OWN_CHANGE)


def take_seat(member: Member, night: Night) -> Guest:
    """Locks the night, brings it up to date, and returns the member's place at it."""
    try:
        night.refresh_from_db(from_queryset=Night.objects.select_for_update())
    except Night.DoesNotExist:
        raise RefusedError("This night has been cancelled.") from None
    if not Night.objects.visible_to(member).filter(pk=night.pk).exists():
        raise RefusedError("You are not invited to this night.")
    return night.guests.get(member=member)


def take_chair(member: Member, night: Night) -> None:
    if take_seat(member, night).member_id != night.host_id:
        raise RefusedError("Only the host can do that.")


def _count_invitations(host: Member, invitees: list[int]) -> None:
    SentInvitation.objects.filter(created_at__lt=timezone.now() - limits.INVITATIONS.within).delete()
    sent = SentInvitation.objects.filter(host=host)
    limits.INVITATIONS.check(host, sent, len(invitees))
    for invitee in invitees:
        limits.INVITATIONS_TO_ONE.check(host, sent.filter(invitee=invitee))
    SentInvitation.objects.bulk_create(SentInvitation(host=host, invitee_id=pk) for pk in invitees)


def _check_name(name: str) -> None:
    if not name.strip():
        raise RefusedError("A night needs a name.")
    check_length(name, LONGEST_NAME, "A name")
