"""A shortlist as one guest sees it. Names, watchlists and votes are looked up as it is read."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.utils.text import get_text_list

from filmtrust.accounts.models import Member
from filmtrust.core.prepared import fetch
from filmtrust.films.models import Film
from filmtrust.jobs.models import Kind
from filmtrust.jobs.selectors import is_under_way
from filmtrust.nights.models import Candidate, Night, Verdict, Vote
from filmtrust.nights.party import shared_sightings, shared_wants, state_of_shared_data
from filmtrust.nights.selectors import Company, Person
from filmtrust.nights.services import redraw
from filmtrust.ratings.models import Viewing
from filmtrust.ratings.selectors import own_stars

ALONE = {
    Verdict.RISKY: "It may not suit you",
    Verdict.FINE: "You should not mind it",
    Verdict.GOOD: "You should enjoy it",
    Verdict.GREAT: "You should love it",
}


@dataclass(frozen=True)
class Option:
    film: Film
    verdict: Verdict
    reasons: list[str]
    """The verdict in words comes first."""
    voters: list[str]
    has_my_vote: bool
    is_seen_in_secret: bool
    """The viewer has seen it, and the shortlist does not know."""


@dataclass(frozen=True)
class Shortlist:
    options: list[Option] = field(default_factory=list)
    """Best first, whatever the votes."""
    ruled_out: list[tuple[Film, bool]] = field(default_factory=list)
    """Each with whether the viewer did so. Nobody else is named, as the cause may be a film seen privately."""
    turnout: int = 0
    is_working: bool = False

    @property
    def leaders(self) -> list[Option]:
        """Those with the most votes. Of several, the first is the best for the group."""
        most = max((len(option.voters) for option in self.options), default=0)
        return [option for option in self.options if most and len(option.voters) == most]


def shortlist_at(viewer: Member, night: Night, company: Company) -> Shortlist:
    """It asks for a new one if this is out of date. One that holds the taste of a guest who has gone is withheld."""
    if company.is_invitation or night.film_id:
        return Shortlist()
    is_working = _keep_current(night, company)
    if not night.drawn_for or not {guest.pk for guest in company.party} >= set(night.drawn_for):
        return Shortlist(is_working=True)

    people = {person.member.pk: person for person in company.going}
    party, going = {guest.pk: guest.member_id for guest in company.party}, list(people)
    seats = list(party)
    votes = fetch(lambda: Vote.objects.filter(guest__in=seats).order_by("pk"))
    vetoes = [vote for vote in votes if vote.is_veto]
    vetoed = {vote.film_id for vote in vetoes}
    candidates = fetch(
        lambda: (
            Candidate.objects.filter(night=night)
            .exclude(film__in=vetoed)
            .select_related("film")
            .order_by("position", "pk")
        )
    )
    films = [candidate.film_id for candidate in candidates]
    voters = _by_film(((vote.film_id, party[vote.guest_id]) for vote in votes), people)
    wanting = _by_film(fetch(lambda: shared_wants(going).filter(film__in=films)), people)
    seen = _by_film(shared_sightings(people, films), people)
    logged = fetch(lambda: Viewing.objects.filter(member=viewer, film__in=films).values_list("film", flat=True))
    mine = {*logged, *own_stars(viewer, films)}

    me, options = people[viewer.pk], []
    for candidate in candidates:
        film, verdict = candidate.film_id, Verdict(candidate.verdict)
        reasons = [ALONE.get(verdict, verdict.label) if len(people) == 1 else verdict.label]
        if wanting[film]:
            reasons.append(f"Watchlisted by {_naming(viewer, wanting[film])}")
        if seen[film]:
            reasons.append(f"Seen before by {_naming(viewer, seen[film])}")
        if not candidate.fits and voters[film]:
            reasons.append("Outside the filters, but kept for its votes")
        names = [person.name for person in voters[film]]
        in_secret = film in mine and me not in seen[film]
        options.append(Option(candidate.film, verdict, reasons, names, me in voters[film], in_secret))
    barred = {film.pk: film for film in fetch(lambda: Film.objects.filter(pk__in=vetoed))} if vetoed else {}
    ruled_out = [
        (barred[vote.film_id], vote.guest_id == company.seat.pk) for vote in vetoes if party[vote.guest_id] in people
    ]
    turnout = len({person.member for film in films for person in voters[film]})
    return Shortlist(options, ruled_out, turnout, is_working)


def _keep_current(night: Night, company: Company) -> bool:
    """Returns whether a new shortlist is on its way."""
    if is_under_way(Kind.SHORTLIST, subject=night.pk):
        return True
    state = state_of_shared_data([guest.member_id for guest in company.party])
    is_stale = (night.drawn_for, night.drawn_from) != ([guest.pk for guest in company.party], state)
    if is_stale:
        redraw(night)
    return is_stale


def _by_film(pairs: Iterable[tuple[int, int]], people: dict[int, Person]) -> dict[int, list[Person]]:
    """From (film, member), leaving out whoever is not among the people."""
    found = defaultdict(list)
    for film, member in sorted(set(pairs)):
        if member in people:
            found[film].append(people[member])
    return found


def _naming(viewer: Member, people: list[Person]) -> str:
    """Like any explanation, it names only the viewer's own friends: "you, Ana and 2 other guests"."""
    names = ["you" for person in people if person.member == viewer]
    names += [person.name for person in people if person.is_friend][:3]
    if rest := len(people) - len(names):
        names.append("another guest" if rest == 1 else f"{rest} other guests")
    return str(get_text_list([*names], "and"))
