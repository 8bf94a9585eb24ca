"""Writes items into a member's history, and takes them out again. Each module does both, for one kind of entry."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import repeat
from types import ModuleType

from django.db import transaction
from msgspec.structs import replace

from filmtrust.core.bulk import update_rows
from filmtrust.films.facts import Facts
from filmtrust.films.models import APART, Film
from filmtrust.films.recording import create_films, fill_in, record_films
from filmtrust.films.selectors import unused_films
from filmtrust.imports.models import IMPORTED, STANDING, Effect, Import, Item
from filmtrust.imports.writing import diary, dismissals, lists, ratings
from filmtrust.imports.writing.terms import Records

KINDS = (ratings, diary, lists, dismissals)


def write_items(job: Import, items: Sequence[Item]) -> None:
    """Writing an item twice changes nothing."""
    _find_films(job, items)
    records = _records(items)
    by_kind = (module.write(job, records) for module in KINDS)
    for item, effects in zip(items, zip(*by_kind, strict=True), strict=True):
        if Effect.KEPT in effects:
            item.effect = Effect.KEPT
        else:
            item.effect = Effect.ADDED if Effect.ADDED in effects or item.effect == Effect.ADDED else Effect.UNCHANGED
    update_rows(Item, ["film_id", "effect"], ((item.pk, item.film_id, str(item.effect)) for item in items))


def move_items(items: Sequence[Item], earlier: int | None) -> None:
    """Moves one film of a member's files from the `earlier` film to what they have now chosen. Oldest import first."""
    for item in items:
        if item.outcome in IMPORTED:
            item.film_id = items[0].film_id  # a new film is made only once
            write_items(item.of, [item])
        if earlier:
            diary.carry_reviews(item.of, earlier, item.film_id)
            withdraw_films(item.of, [earlier])
            write_items(item.of, list(item.of.items.filter(film=earlier, outcome__in=IMPORTED).order_by("pk")))
    unused_films().filter(source__in=[item.of.source_id for item in items], pk=earlier or 0).delete()


def withdraw_films(job: Import, film_ids: Collection[int]) -> None:
    """Takes out what the import wrote for these films, but nothing that the member has since changed.

    What a later import would have written, had this one not been first, it writes now.
    """
    heirs = list(_heirs(job, film_ids))
    for module in KINDS:
        module.withdraw(job, film_ids)
    job.items.filter(film__in=film_ids).update(effect="")
    for later, module, items in heirs:
        added = _added(later, module, items)
        Item.objects.filter(pk__in=[item.pk for item in added]).update(effect=Effect.ADDED)
        films = [item.film_id or 0 for item in added]
        Film.objects.filter(source=job.source_id, pk__in=films).update(source=later.source_id)


def _heirs(job: Import, film_ids: Collection[int]) -> Iterator[tuple[Import, ModuleType, list[Item]]]:
    """Later imports' items for these films, by kind of entry. A trial finds those that the member has deleted from."""
    for later in Import.objects.filter(member=job.member_id, pk__gt=job.pk, status__in=STANDING).order_by("pk"):
        items = list(later.items.filter(film__in=film_ids).exclude(effect="").order_by("pk"))
        for module in KINDS if items else ():
            with transaction.atomic():
                deleted = set(_added(later, module, items))
                transaction.set_rollback(True)
            yield later, module, [item for item in items if item not in deleted]


def _added(job: Import, module: ModuleType, items: Sequence[Item]) -> list[Item]:
    """Writes one kind of entry, and returns the items that had something to add."""
    effects = module.write(job, _records(items))
    return [item for item, effect in zip(items, effects, strict=True) if effect == Effect.ADDED]


def _records(items: Sequence[Item]) -> Records:
    return [(item.film_id or 0, item.record) for item in items]


def _find_films(job: Import, items: Sequence[Item]) -> None:
    """Creates the films that the catalogue lacks, and gives those that it has the ids and details that they lack."""
    # A file never ranks films, and its titles may be in the member's own words.
    facts = {
        item: replace(item.record.film, popularity=0) for item in items if item.record.film.has_id or not item.film_id
    }
    sure = {item.film_id: one for item, one in facts.items() if item.film_id and not item.is_loose}
    if job.history.is_handmade:
        sure = {film: Facts(one.title, imdb_id=one.imdb_id) for film, one in sure.items()}
    fill_in(sure, titles=False)
    for is_apart, add in ((False, record_films), (True, partial(create_films, keys=repeat(APART)))):
        new = [item for item in items if item.film_id is None and item.is_apart == is_apart]
        for item, film in zip(new, add([facts[item] for item in new], job.source), strict=True):
            item.film_id = film
