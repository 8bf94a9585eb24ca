"""Joins films that came without an IMDb id to the same films in a loaded catalogue."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from django.db import transaction
from django.db.models import QuerySet

from filmtrust.catalogue.merging import merge_films
from filmtrust.catalogue.models import Twin
from filmtrust.catalogue.sources.files import Progress
from filmtrust.core.bulk import batches
from filmtrust.core.models import Source
from filmtrust.films.facts import Facts
from filmtrust.films.identity import identity
from filmtrust.films.matching import Fit, Match, contradicts, match
from filmtrust.films.models import APART, Film
from filmtrust.films.selectors import facts_of, listed_films

MERGES_AT_ONCE = 100


def claimed_ids() -> dict[str | None, int]:
    """The films whose IMDb ids may have come from a member's file, by those ids."""
    vouched = (Source.Kind.CATALOGUE, Source.Kind.WIKIDATA, Source.Kind.TMDB)
    return dict(listed_films().exclude(imdb_id=None).exclude(source__kind__in=vouched).values_list("imdb_id", "pk"))


def take_back_wrong_ids(loaded: Iterable[Facts], claimed: Mapping[str | None, int]) -> None:
    """Otherwise a mistyped id would make one film of two."""
    said = {claimed[facts.imdb_id]: facts for facts in loaded if facts.imdb_id in claimed}
    wrong = [film for film, held in facts_of(said).items() if contradicts(held, said[film])]
    Film.objects.filter(pk__in=wrong).update(imdb_id=None, tmdb_id=None)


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
    matches |= {film: Match(None, (other,)) for film, other in _held_back(films, facts, matches)}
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


def _held_back(
    films: QuerySet[Film], facts: Mapping[int, Facts], matches: Mapping[int, Match]
) -> Iterator[tuple[int, int]]:
    """The matches that an admin must check all the same, as a merge cannot be undone."""
    doubted = set(Twin.objects.values_list("film", "other"))
    apart = set(films.filter(source_key=APART).values_list("pk", flat=True))
    loaded = set(films.filter(source__kind=Source.Kind.CATALOGUE).values_list("pk", flat=True))
    namesakes = Counter((identity(facts[film]), matches[film].film) for film in apart)
    for film, (other, _, fit) in matches.items():
        if other:
            # Whoever added this film could have chosen the older one.
            was_passed_over = other < film and film not in loaded and (film in apart or fit < Fit.OTHER_TITLE)
            if was_passed_over or (film, other) in doubted or namesakes[identity(facts[film]), other] > 1:
                yield film, other
