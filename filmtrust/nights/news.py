"""The notifications that a night sends, and takes back."""

from collections.abc import Collection

from django.urls import reverse

from filmtrust.accounts.models import Member
from filmtrust.nights.models import Night
from filmtrust.nights.party import party_of
from filmtrust.social.notifications import notify, retract

INVITATION, DATE, FILM = TOPICS = ("invitation", "date", "film")


def tell_of_invitation(night: Night, invitees: Collection[int]) -> None:
    text = f"invited you to a movie night, “{night.name}”"
    notify(invitees, night.host, text, night.get_absolute_url(), about=_key(night, INVITATION))


def tell_of_acceptance(night: Night, member: Member) -> None:
    text = f"said yes to “{night.name}”"
    notify([night.host_id], member, text, night.get_absolute_url(), about=_key(night, member.pk))


def tell_party(night: Night, topic: str, text: str) -> None:
    """Replaces what was last said on the topic, with nothing if `text` is empty."""
    retract(_key(night, topic))
    if text:
        notify(_going(night), night.host, text, night.get_absolute_url(), about=_key(night, topic))


def tell_of_cancelling(night: Night) -> None:
    """A night that is over goes quietly."""
    for topic in (*TOPICS, *(str(guest.member_id) for guest in night.guests.all())):
        retract(_key(night, topic))
    if not night.is_over:
        notify(_going(night), night.host, f"cancelled “{night.name}”", reverse("nights"), about=_key(night, "end"))


def forget(night: Night, member: Member) -> None:
    """Takes back what a member was told of the night, and what the host was told of them."""
    for topic in TOPICS:
        retract(_key(night, topic), [member.pk])
    retract(_key(night, member.pk))


def _going(night: Night) -> list[int]:
    return list(party_of(night).values_list("member", flat=True))


def _key(night: Night, topic: str | int) -> str:
    return f"night:{night.pk}:{topic}"
