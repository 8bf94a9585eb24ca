"""Writes items into a member's history, and takes them out again. Each module does both, for one kind of entry."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from filmtrust.core.bulk import update_rows
from filmtrust.films.recording import create_films, fill_in, record_films
from filmtrust.imports.models import Effect, Import, Item
from filmtrust.imports.writing import diary, dismissals, lists, ratings

KINDS = (ratings, diary, lists, dismissals)


def write_items(job: Import, items: Sequence[Item]) -> None:
    """Writing an item twice changes nothing."""
    _find_films(job, items)
    records = [(item.film_id or 0, item.record) for item in items]
    by_kind = (module.write(job, records) for module in KINDS)
    for item, effects in zip(items, zip(*by_kind, strict=True), strict=True):
        if Effect.KEPT in effects:
            item.effect = Effect.KEPT
        else:
            item.effect = Effect.ADDED if Effect.ADDED in effects or item.effect == Effect.ADDED else Effect.UNCHANGED
    update_rows(Item, ["film_id", "effect"], ((item.pk, item.film_id, str(item.effect)) for item in items))


def withdraw_films(job: Import, film_ids: Collection[int]) -> None:
    """Takes out what the import wrote for these films, but nothing that the member has since changed."""
    for module in KINDS:
        module.withdraw(job, film_ids)
    job.items.filter(film__in=film_ids).update(effect="")


def _find_films(job: Import, items: Sequence[Item]) -> None:
    """Creates the films that the catalogue lacks, and gives those that it has the ids and details that they lack."""
    sure = {item.film_id: item.record.film for item in items if item.film_id and not item.is_loose}
    # A file's titles may be in the member's own words, so they are not passed on.
    untitled = {"title": "", "original_title": "", "other_titles": ()}
    fill_in({film: replace(facts, **untitled) for film, facts in sure.items() if facts.has_id})
    for is_apart, add in ((False, record_films), (True, create_films)):
        new = [item for item in items if item.film_id is None and item.is_apart == is_apart]
        for item, film in zip(new, add([item.record.film for item in new], job.source), strict=True):
            item.film_id = film
