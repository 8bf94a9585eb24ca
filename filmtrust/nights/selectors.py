"""Nights and their guests, as one member may see them."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import Case, F, Prefetch, Q, QuerySet, When
from django.db.models.functions import Coalesce, TruncDate

from filmtrust.accounts.models import Member
from filmtrust.core.paging import Page, page_of
from filmtrust.nights.models import Guest, Night, Reply, earliest_today
from filmtrust.nights.party import guests
from filmtrust.trust.selectors import blocked, find_people, friends
from filmtrust.trust.visibility import friend_ids, may_address, may_see


@dataclass(frozen=True)
class Person:
    """Someone at a night. A hidden profile shows its username alone."""

    member: Member = field(repr=False)
    name: str
    is_visible: bool
    is_friend: bool
    reply: str

    @classmethod
    def of(cls, guest: Any) -> "Person":
        """From a row of `_guests_known_to`."""
        name = str(guest.member) if guest.is_visible else guest.member.username
        return cls(guest.member, name, guest.is_visible, guest.is_visible and guest.is_followed, guest.reply)


@dataclass(frozen=True)
class Company:
    seat: Guest
    """The viewer's."""
    people: list[Person]
    """The host first. Only the host sees those who have not accepted."""
    party: list[Guest]
    """Everyone who is going, even if hidden from the viewer. It is not for showing."""
    has_blocked: bool
    """Whether someone whom the viewer has blocked is going."""

    @property
    def going(self) -> list[Person]:
        return [person for person in self.people if person.reply == Reply.GOING]


@dataclass(frozen=True)
class Summary:
    night: Night
    going: list[Person]
    """The host first."""
    is_invitation: bool


def visible_nights(viewer: Member) -> QuerySet[Night]:
    return Night.objects.visible_to(viewer).select_related("host", "film")


def company_at(viewer: Member, night: Night) -> Company:
    """Two guests with a block between them are hidden from each other, and the others notice nothing."""
    everyone = list(_guests_known_to(viewer).filter(night=night))
    party = [guest for guest in everyone if guest.reply == Reply.GOING]
    hidden = [guest.member_id for guest in party if not guest.is_addressable]
    return Company(
        seat=next(guest for guest in everyone if guest.member == viewer),
        people=[Person.of(guest) for guest in (everyone if viewer == night.host else party) if guest.is_addressable],
        party=party,
        has_blocked=bool(hidden) and blocked(viewer).filter(pk__in=hidden).exists(),
    )


def invitable(host: Member, night: Night | None = None, query: str = "") -> QuerySet[Member]:
    """The host's friends who are not yet on the guest list, with those who have come before first."""
    found = find_people(host, query).filter(pk__in=friend_ids(host)) if query else friends(host)
    if night:
        found = found.exclude(pk__in=night.guests.values("member"))
    regulars = Guest.objects.filter(night__host=host, reply=Reply.GOING).values("member")
    return found.order_by(Case(When(pk__in=regulars, then=0), default=1), "username")


def nights_of(viewer: Member, page: int, size: int) -> Page[Summary]:
    """What is to come, soonest first and the undated after. Then what is over, latest first."""
    nights = visible_nights(viewer).annotate(on=Coalesce("date", TruncDate("settled_at")))
    is_over = Q(on__lt=earliest_today())
    order = (Case(When(is_over, then="on")).desc(nulls_first=True), F("on").asc(nulls_last=True), "-pk")
    going = Prefetch("guests", _guests_known_to(viewer).filter(is_addressable=True, reply=Reply.GOING))
    found = page_of(nights.order_by(*order).prefetch_related(going), page, size)
    summaries = []
    for night in found.items:
        party = [Person.of(guest) for guest in night.guests.all()]
        summaries.append(Summary(night, party, is_invitation=all(person.member != viewer for person in party)))
    return Page(summaries, page, found.has_next)


def _guests_known_to(viewer: Member) -> QuerySet[Any]:
    known: QuerySet[Any] = guests().annotate(
        is_addressable=may_address(viewer, "member"),
        is_visible=may_see(viewer, "member"),
        is_followed=Q(member__in=friend_ids(viewer)),
    )
    return known
