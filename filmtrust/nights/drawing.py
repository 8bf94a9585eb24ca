"""The job that draws up a night's shortlist."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain, islice

import numpy as np
from django.db.models import QuerySet

from filmtrust.core.bulk import batches
from filmtrust.films.models import Film
from filmtrust.films.selectors import listed_films
from filmtrust.jobs.runner import Save
from filmtrust.nights.choosing import merits, verdict_on
from filmtrust.nights.models import Candidate, Guest, Night, Verdict, Vote
from filmtrust.nights.party import party_of, shared_sightings, shared_wants, state_of_shared_data
from filmtrust.nights.services import redraw
from filmtrust.nights.tastes import Tastes

SIZE = 8
FEWEST_NEW = 2
"""Beside the films that votes keep, while the list is under `LONGEST`."""
LONGEST = 24
POOL = 400
"""Only this many films, the best by a rough estimate, are scored in full."""


def draw_up(night_id: int) -> Save:
    night = Night.objects.select_related("host").filter(pk=night_id, film=None).first()
    party = list(party_of(night)) if night else []
    if not night or not party:
        return lambda: None
    state = state_of_shared_data([guest.member_id for guest in party])  # read first: a later change is then noticed
    chosen = shortlist_for(night, party)

    def save() -> None:
        row = Night.objects.filter(pk=night_id)
        if not row.select_for_update(skip_locked=True).exists():
            redraw(night)  # whoever holds the night may be waiting for this job's row, so give way
            return
        row.update(drawn_for=[guest.pk for guest in party], drawn_from=state)
        # Votes now wait for the lock, and one cast while the job ran must not lose its film.
        backed = Vote.objects.filter(guest__in=party, is_veto=False).values("film")
        night.candidates.exclude(film__in=backed).delete()
        night.candidates.update(position=len(chosen))
        Candidate.objects.bulk_create(
            chosen,
            update_conflicts=True,
            unique_fields=["night", "film"],
            update_fields=["position", "verdict", "fits"],
        )

    return save


def shortlist_for(night: Night, party: list[Guest], pool: int = POOL) -> list[Candidate]:
    members = [guest.member_id for guest in party]
    votes = Vote.objects.filter(guest__in=party)
    vetoed = set(votes.filter(is_veto=True).values_list("film", flat=True))
    kept = sorted(set(votes.values_list("film", flat=True)) - vetoed)
    seen = set() if night.allows_rewatches else {film for film, _ in shared_sightings(members)}
    wants = Counter(film for film, _ in shared_wants(members))
    fitting = night.wish.narrow(listed_films())

    tastes = Tastes([guest.member for guest in party])
    films = kept + _pool(tastes, wants, fitting, {*kept, *vetoed, *seen}, pool)
    if not films:
        return []
    stars, known = tastes.stars(np.array(films)), np.isin(films, tastes.known_films)
    watchlists = np.array([wants[film] for film in films])
    is_filler = ~known & (watchlists == 0)
    order = tastes.in_varied_order(np.array(films), merits(stars, watchlists) - is_filler)
    room = max(SIZE - len(kept), min(FEWEST_NEW, LONGEST - len(kept)), 0)
    new = [at for at in order if at >= len(kept)][:room]
    misfits = set(kept) - set(_that_fit(kept, fitting, seen))
    return [
        Candidate(
            night=night,
            film_id=films[at],
            position=position,
            verdict=verdict_on(stars[:, at]) if known[at] else Verdict.UNKNOWN,
            fits=films[at] not in misfits,
        )
        for position, at in enumerate(at for at in order if at < len(kept) or at in new)
    ]


def _pool(tastes: Tastes, wants: Counter[int], fitting: QuerySet[Film], left_out: set[int], size: int) -> list[int]:
    """The likeliest of the films that people have rated, and of those on watchlists. Failing those, the best known."""
    known = tastes.known_films
    rough = merits(tastes.rough_stars(), np.array([wants[film] for film in known.tolist()]))
    likeliest = known[np.argsort(-rough, kind="stable")].tolist()
    unknown = sorted(wants.keys() - set(likeliest), key=lambda film: (-wants[film], film))
    films = [
        *islice(_that_fit(likeliest, fitting, left_out), size),
        *islice(_that_fit(unknown, fitting, left_out), size // 4),
    ]
    if len(films) < SIZE:
        taken = left_out | set(films)
        best_known = fitting.order_by("-popularity", "pk").values_list("pk", flat=True)[: len(taken) + SIZE]
        films += [film for film in best_known if film not in taken][:SIZE]
    return films


def _that_fit(films: Iterable[int], fitting: QuerySet[Film], left_out: Collection[int]) -> Iterable[int]:
    """In their order. The catalogue is asked a batch at a time, for as long as more are wanted."""

    def narrow(some: list[int]) -> list[int]:
        found = set(fitting.filter(pk__in=some).values_list("pk", flat=True))
        return [film for film in some if film in found]

    return chain.from_iterable(map(narrow, batches((film for film in films if film not in left_out), 2000)))
