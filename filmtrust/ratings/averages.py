"""Films' public averages. Most are counted as they are read, and the most rated are kept counted in a `Tally`."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Count

from filmtrust.accounts.models import Member
from filmtrust.core.bulk import batches
from filmtrust.films.models import Film
from filmtrust.ratings.models import STARS, Rating, Tally
from recommender.arrays import Floats, Ints, ratio
from recommender.serving.strangers import stranger_weight

CROWDED = 500
"""A film with this many ratings gets a tally."""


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
    """Call it in the transaction that changes a shared rating. What is written in bulk waits for `recount`."""
    if old != new and (tally := Tally.objects.select_for_update().filter(film=film.pk).first()):
        counts = tally.counts[not member.is_vouched]
        for stars, step in ((old, -1), (new, 1)):
            if stars:
                counts[STARS.index(stars)] = max(0, counts[STARS.index(stars)] + step)
        tally.save()


def recount(crowded: Collection[int]) -> None:
    """Keeps a tally for just these films. Each is locked while it is counted, so that no new rating is missed."""
    for batch in batches(set(Tally.objects.values_list("film", flat=True)).difference(crowded)):
        Tally.objects.filter(film__in=batch).delete()
    for film in crowded:
        with transaction.atomic():
            tally = Tally.objects.select_for_update().filter(film=film).first() or Tally(film=film)
            counts = _counted_now([film])[0].tolist()
            if counts != tally.counts:
                tally.counts = counts
                tally.save()


def _counts(film_ids: Collection[int]) -> Ints:
    """Films × (the vouched, strangers) × stars."""
    known: dict[int, Any] = {}
    for batch in batches(film_ids):
        known |= dict(Tally.objects.filter(film__in=batch).values_list("film", "counts"))
        rest = [film for film in batch if film not in known]
        known |= zip(rest, _counted_now(rest), strict=True)
    return np.array([known[film] for film in film_ids], np.int64).reshape(-1, 2, len(STARS))


def _counted_now(film_ids: list[int]) -> Ints:
    counts, row = np.zeros((len(film_ids), 2, len(STARS)), int), {film: at for at, film in enumerate(film_ids)}
    ratings = Rating.objects.pooled().filter(film__in=film_ids, member__is_active=True)
    for film, stars, is_vouched, count in ratings.values_list("film", "stars", "member__is_vouched").annotate(
        Count("pk")
    ):
        counts[row[film], int(not is_vouched), STARS.index(stars)] = count
    return counts


def _weighted(counts: Ints) -> Floats:
    """Films × stars."""
    vouched, strangers = counts.swapaxes(0, 1)
    weight = stranger_weight(vouched.sum(axis=1), vouched @ STARS, strangers.sum(axis=1), strangers @ STARS)
    weighted: Floats = vouched + weight[:, None] * strangers
    return weighted
