"""Nights and their guests, as one member may see them."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.functions import Coalesce, TruncDate

from filmtrust.accounts.models import Member
from filmtrust.core.finding import fetch_or_404
from filmtrust.core.grouping import by_first
from filmtrust.core.paging import Page, page_of, paged, rows_for
from filmtrust.core.prepared import fetch
from filmtrust.films.browsing import Wish
from filmtrust.films.models import Film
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
    def is_invitation(self) -> bool:
        return self.seat.reply != Reply.GOING

    @property
    def going(self) -> list[Person]:
        return [person for person in self.people if person.reply == Reply.GOING]


@dataclass(frozen=True)
class Summary:
    night: Night
    going: list[Person]
    """The host first."""
    is_invitation: bool

    @property
    def film(self) -> Film | None:
        """Like the filters and the shortlist, it is for those who have accepted."""
        return None if self.is_invitation else self.night.film

    @property
    def wish(self) -> Wish | None:
        return None if self.is_invitation else self.night.wish


def visible_nights(viewer: Member) -> QuerySet[Night]:
    return Night.objects.visible_to(viewer).select_related("host", "film")


def night_or_404(viewer: Member, night_id: int) -> Night:
    return fetch_or_404(lambda: visible_nights(viewer).filter(pk=night_id))


def hosted_or_404(host: Member, night_id: int) -> Night:
    return fetch_or_404(lambda: visible_nights(host).filter(host=host, pk=night_id))


def company_at(viewer: Member, night: Night) -> Company:
    """Two guests with a block between them are hidden from each other, and the others notice nothing."""
    everyone = fetch(lambda: _guests_known_to(viewer).filter(night=night))
    party = [guest for guest in everyone if guest.reply == Reply.GOING]
    hidden = [guest.member_id for guest in party if not guest.is_addressable]
    return Company(
        seat=next(guest for guest in everyone if guest.member == viewer),
        people=[Person.of(guest) for guest in (everyone if viewer == night.host else party) if guest.is_addressable],
        party=party,
        has_blocked=bool(hidden) and blocked(viewer).filter(pk__in=hidden).exists(),
    )


def invitable(host: Member, night: Night | None, query: str, page: int, size: int) -> Page[Member]:
    """The host's friends who are not yet on the guest list, with those who have come before first."""
    if query:
        return page_of(_invitable(host, night, query), page, size)
    rows = rows_for(page, size)
    return paged(fetch(lambda: _invitable(host, night, "")[rows]), page, size)


def _invitable(host: Member, night: Night | None, query: str) -> QuerySet[Member]:
    found = find_people(host, query).filter(pk__in=friend_ids(host)) if query else friends(host)
    if night:
        found = found.exclude(pk__in=Guest.objects.filter(night=night).values("member"))
    regulars = Guest.objects.filter(night__host=host, reply=Reply.GOING).values("member")
    return found.order_by(Case(When(pk__in=regulars, then=0), default=1), "username")


def nights_of(viewer: Member, page: int, size: int) -> Page[Summary]:
    """What is to come, soonest first and the undated after. Then what is over, latest first."""
    today, rows = earliest_today(), rows_for(page, size)
    found = paged(fetch(lambda: _in_order(viewer, today)[rows]), page, size)
    ids = [night.pk for night in found.items]
    going = fetch(lambda: _guests_known_to(viewer).filter(night__in=ids, is_addressable=True, reply=Reply.GOING))
    parties = by_first((guest.night_id, Person.of(guest)) for guest in going)
    summaries = [
        Summary(night, parties[night.pk], is_invitation=all(person.member != viewer for person in parties[night.pk]))
        for night in found.items
    ]
    return Page(summaries, page, found.has_next)


def _in_order(viewer: Member, today: date) -> QuerySet[Night]:
    nights = visible_nights(viewer).alias(on=Coalesce("date", TruncDate("settled_at")))
    return nights.order_by(
        Case(When(on__lt=today, then="on")).desc(nulls_first=True), F("on").asc(nulls_last=True), "-pk"
    )


def _guests_known_to(viewer: Member) -> QuerySet[Any]:
    known: QuerySet[Any] = guests().annotate(
        is_addressable=may_address(viewer, "member"),
        is_visible=may_see(viewer, "member"),
        is_followed=Q(member__in=friend_ids(viewer)),
    )
    return known
