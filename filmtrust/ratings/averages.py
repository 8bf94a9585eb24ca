"""Films' public averages. Most are counted as they are read, and the most rated are kept counted in a `Tally`."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Count, QuerySet

from filmtrust.accounts.models import Member
from filmtrust.core.bulk import batches
from filmtrust.core.prepared import fetch
from filmtrust.films.models import Film
from filmtrust.ratings.models import STARS, Rating, Tally
from recommender.arrays import Floats, Ints, ratio
from recommender.serving.strangers import stranger_weight

CROWDED = 500
"""A film with this many ratings gets a tally."""
PART = ("film", "stars", "member__is_vouched")
"""What ratings are counted by."""
Part = tuple[int, float, bool]


@dataclass(frozen=True)
class FilmHistogram:
    counts: dict[float, int]
    """For every number of stars. Where they are weighted, they are rounded up."""
    total: int
    """Of all the ratings, whatever their weight."""
    average: float | None
    is_weighted: bool


def film_histogram(film: Film) -> FilmHistogram:
    counts = _counts([film.pk])
    [weighted] = _weighted(counts)
    return FilmHistogram(
        counts=dict(zip(STARS, np.ceil(weighted).astype(int).tolist(), strict=True)),
        total=int(counts.sum()),
        average=float(weighted @ STARS / weighted.sum()) if counts.any() else None,
        is_weighted=bool(weighted.sum() < counts.sum()),
    )


def film_averages(film_ids: Collection[int]) -> dict[int, float]:
    """Of those that have any ratings."""
    weighted = _weighted(_counts(film_ids))
    averages = ratio(weighted @ STARS, weighted.sum(axis=1)).tolist()
    return {film: average for film, average in zip(film_ids, averages, strict=True) if average}


def adjust_tally(member: Member, film: Film, *, old: float | None, new: float | None) -> None:
    """Call it in the transaction that changes one shared rating."""
    if old != new:
        _adjust({(film.pk, stars, member.is_vouched): step for stars, step in ((old, -1), (new, 1)) if stars})


@contextmanager
def keeping_tallies(*member_ids: int) -> Iterator[None]:
    """Inside a transaction, around whatever changes many of these members' ratings, or whether they count."""
    tallied = set(Tally.objects.values_list("film", flat=True))
    before = _parts_in(tallied, member_ids)
    yield
    changes = _parts_in(tallied, member_ids)
    changes.subtract(before)
    _adjust({part: change for part, change in changes.items() if change})


def forget_tallies(film_ids: Iterable[int] | None = None) -> None:
    """After a change to many members' ratings. These films, or all, are counted as they are read until `recount`."""
    for batch in batches(list(Tally.objects.values_list("film", flat=True)) if film_ids is None else film_ids):
        Tally.objects.filter(film__in=batch).delete()


def recount(crowded: Collection[int]) -> None:
    """Keeps a tally for just these films. Each is locked while it is counted, so that no new rating is missed."""
    forget_tallies(set(Tally.objects.values_list("film", flat=True)).difference(crowded))
    for film in crowded:
        with transaction.atomic():
            tally = Tally.objects.select_for_update().filter(film=film).first() or Tally(film=film)
            counts = _counted_now([film])[0].tolist()
            if counts != tally.counts:
                tally.counts = counts
                tally.save()


def _parts_in(tallied: set[int], member_ids: Collection[int]) -> Counter[Part]:
    parts = Counter[Part]()
    for batch in batches(member_ids) if tallied else ():
        ratings = _counting().filter(member__in=batch, film__in=Tally.objects.values("film"))
        parts.update(part for part in ratings.values_list(*PART) if part[0] in tallied)
    return parts


def _adjust(changes: Mapping[Part, int]) -> None:
    for batch in batches(sorted({film for film, *_ in changes})):  # in one order, so that writers do not deadlock
        tallies = {one.pk: one for one in Tally.objects.select_for_update().filter(pk__in=batch).order_by("pk")}
        for (film, stars, is_vouched), change in changes.items():
            if film in tallies:
                counts = tallies[film].counts[not is_vouched]
                counts[STARS.index(stars)] = max(0, counts[STARS.index(stars)] + change)
        for tally in tallies.values():
            tally.save()


def _counting() -> QuerySet[Rating]:
    return Rating.objects.pooled().filter(member__is_active=True)


def _counts(film_ids: Collection[int]) -> Ints:
    """Films × (the vouched, strangers) × stars."""
    ids = list(film_ids)
    known: dict[int, Any] = dict(fetch(lambda: Tally.objects.filter(film__in=ids).values_list("film", "counts")))
    if rest := [film for film in ids if film not in known]:
        known |= zip(rest, _counted_now(rest), strict=True)
    return np.array([known[film] for film in film_ids], np.int64).reshape(-1, 2, len(STARS))


def _counted_now(film_ids: list[int]) -> Ints:
    counts, row = np.zeros((len(film_ids), 2, len(STARS)), int), {film: at for at, film in enumerate(film_ids)}
    for film, stars, is_vouched, count in fetch(
        lambda: _counting().filter(film__in=film_ids).values_list(*PART).annotate(Count("pk"))
    ):
        counts[row[film], int(not is_vouched), STARS.index(stars)] = count
    return counts


def _weighted(counts: Ints) -> Floats:
    """Films × stars."""
    vouched, strangers = counts.swapaxes(0, 1)
    weight = stranger_weight(vouched.sum(axis=1), vouched @ STARS, strangers.sum(axis=1), strangers @ STARS)
    weighted: Floats = vouched + weight[:, None] * strangers
    return weighted
