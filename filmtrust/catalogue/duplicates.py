"""Joins films that came without an IMDb id to the same films in a loaded catalogue."""

from django.db import transaction
from django.db.models import QuerySet

from filmtrust.catalogue.merging import merge_films
from filmtrust.catalogue.models import Twin
from filmtrust.catalogue.sources.files import Progress
from filmtrust.core.bulk import batches
from filmtrust.core.models import Source
from filmtrust.films.matching import match
from filmtrust.films.models import Film
from filmtrust.films.selectors import facts_of, listed_films

MERGES_AT_ONCE = 100


def merge_duplicates(progress: Progress) -> int:
    """Where there is doubt, it leaves the pair for an admin. Returns how many such pairs there are."""
    bare = listed_films().filter(imdb_id=None).exclude(source__kind=Source.Kind.DATASET)
    _merge(bare.exclude(source__kind=Source.Kind.CATALOGUE), progress)
    if listed_films().filter(source__kind=Source.Kind.CATALOGUE, imdb_id__isnull=False).exists():
        _merge(bare.filter(source__kind=Source.Kind.CATALOGUE), progress)
    return Twin.objects.open().count()


def _merge(films: QuerySet[Film], progress: Progress) -> None:
    facts = facts_of(films.values_list("pk", flat=True))
    matches = dict(zip(facts, match(list(facts.values()), ignoring=facts), strict=True))
    twins = [Twin(film_id=film, other_id=other) for film, found in matches.items() for other in found.candidates[:2]]
    Twin.objects.bulk_create(twins, ignore_conflicts=True, batch_size=1000)

    # A starter film keeps its English title and its place among the well known. Any other gives way.
    starters = set(films.filter(source__kind=Source.Kind.STARTER).values_list("pk", flat=True))
    sure = {film: found.film for film, found in matches.items() if found.film}
    heirs = {other: film for film, other in sure.items() if film in starters}
    merges = heirs | {film: heirs.get(other, other) for film, other in sure.items() if film not in starters}
    for number, some in enumerate(batches(merges.items(), MERGES_AT_ONCE)):
        progress("Merging with the films already here", number * MERGES_AT_ONCE, len(merges))
        with transaction.atomic():
            listed = set(
                listed_films().filter(pk__in=[pk for pair in some for pk in pair]).values_list("pk", flat=True)
            )
            merge_films({duplicate: kept for duplicate, kept in some if {duplicate, kept} <= listed})
