"""Movie nights for the simulated community. Each shortlist is drawn up when its page is first opened."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.community.camps import FILM_BUFFS
from filmtrust.core.models import Source
from filmtrust.nights import news
from filmtrust.nights.models import Candidate, Guest, Night, Reply, Vote
from filmtrust.nights.party import shared_sightings, shared_wants
from filmtrust.trust.models import Link

PARTY = 4


def add_nights(source: Source, ids: Sequence[int]) -> None:
    """The demo account hosts one, is invited to one, and has one to log. Admins are only ever invited."""
    demo, *buffs = (ids[at] for at in FILM_BUFFS)
    follows = Link.objects.filter(following=True, truster__source=source, trusted__source=source).order_by("pk")
    friends = list(follows.filter(truster=demo).values_list("trusted", flat=True))
    followers = list(follows.filter(trusted=demo).values_list("truster", flat=True))
    admins = list(Member.objects.filter(is_superuser=True).values_list("pk", flat=True))

    def circle(host: int) -> list[int]:
        theirs = follows.filter(truster=host).exclude(trusted=demo).values_list("trusted", flat=True)
        return [host, *theirs[: PARTY - 2]]

    _plan("Popcorn at mine", 3, [demo, *friends[: PARTY - 1]], invited=friends[PARTY - 1 : PARTY])
    for host in followers[:1]:
        _plan("Something we have all missed", 9, circle(host), invited=[demo])
        _plan("The sofa season, part one", -2, [*circle(host), demo], invited=[])
    _plan("Film club", 5, circle(buffs[-1]), invited=admins)


def _plan(name: str, days_away: int, going: list[int], invited: list[int]) -> None:
    """The first who is going hosts. They vote for films from their watchlists, and a past night went by the vote."""
    when = timezone.now() + timedelta(days=days_away)
    night = Night.objects.create(host_id=going[0], name=name, date=when.date())
    party = Guest.objects.bulk_create(Guest(night=night, member_id=pk, reply=Reply.GOING) for pk in going)
    Guest.objects.bulk_create(Guest(night=night, member_id=pk) for pk in invited)
    news.tell_of_invitation(night, invited)

    seen = {film for film, _ in shared_sightings([*going, *invited])}
    wanted = Counter(film for film, _ in shared_wants(going).order_by("film") if film not in seen)
    films = [film for film, _ in wanted.most_common(2)]
    Candidate.objects.bulk_create(Candidate(night=night, film_id=film, position=at) for at, film in enumerate(films))
    Vote.objects.bulk_create(
        Vote(guest=guest, film_id=film) for at, film in enumerate(films) for guest in party[1 + at :]
    )
    if days_away < 0 and films:
        Night.objects.filter(pk=night.pk).update(film=films[0], settled_at=when)
