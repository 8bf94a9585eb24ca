"""A rating that an import overwrites is stacked in `Rating.replaced`, so imports can be undone in any order."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple

import msgspec
from django.db.models import QuerySet

from filmtrust.core.bulk import insert_rows, overwriting, stored
from filmtrust.imports.models import Effect, Import
from filmtrust.imports.scales import to_stars
from filmtrust.imports.writing.terms import Records, is_private
from filmtrust.ratings.models import Rating


class State(NamedTuple):
    stars: float
    rated_at: datetime | None
    private: bool
    source_id: int | None


def write(job: Import, records: Records) -> list[Effect | None]:
    stacks = _stacks(_ratings(job, [film for film, record in records if record.rating]))
    existing, changed = set(stacks), set()
    effects: list[Effect | None] = []
    for film, record in records:
        if not (rated := record.rating):
            effects.append(None)
            continue
        stack = stacks.setdefault(film, [])
        private = is_private(job, rated.private, is_rating=True) or bool(stack and stack[-1].private)
        new = State(to_stars(rated.score, job.scale), rated.at, private, job.source_id)
        is_same = bool(stack) and stack[-1].stars == new.stars
        if not stack or _is_newer(new, stack[-1]) or (job.overwrites and not is_same):
            stack.append(new)
            changed.add(film)
            effects.append(Effect.UNCHANGED if is_same else Effect.ADDED)
        else:
            effects.append(Effect.UNCHANGED if is_same else Effect.KEPT)
    # A rating that was typed while this ran stands in the way of a new one, and stays.
    _save(job, {film: stacks[film] for film in changed - existing}, "DO NOTHING")
    _save(job, {film: stacks[film] for film in changed & existing})
    return effects


def withdraw(job: Import, film_ids: Collection[int]) -> None:
    before = _stacks(_ratings(job, film_ids))
    after = {film: [state for state in stack if state.source_id != job.source_id] for film, stack in before.items()}
    _ratings(job, [film for film, stack in after.items() if not stack]).delete()
    _save(job, {film: stack for film, stack in after.items() if stack and stack != before[film]})


def _is_newer(new: State, old: State) -> bool:
    """Where either has no date, nobody can tell, and the rating that is here stays. It can still gain a date."""
    if new.rated_at is None:
        return False
    return new.rated_at > old.rated_at if old.rated_at else new.stars == old.stars


def _ratings(job: Import, film_ids: Collection[int]) -> QuerySet[Rating]:
    return Rating.objects.filter(member=job.member_id, film__in=film_ids)


def _stacks(ratings: QuerySet[Rating]) -> dict[int, list[State]]:
    """Each film's states, ending in the present one."""
    rows = ratings.select_for_update().values_list("film", "replaced", *State._fields)
    return {film: [*msgspec.convert(replaced or [], list[State]), State(*present)] for film, replaced, *present in rows}


def _save(job: Import, stacks: Mapping[int, list[State]], on_conflict: str = "") -> None:
    columns = [*State._fields, "replaced"]
    rows = (
        (film, *map(stored, present), msgspec.json.encode(replaced).decode() if replaced else None)
        for film, (*replaced, present) in stacks.items()
    )
    on_conflict = on_conflict or overwriting("member_id, film_id", columns)
    insert_rows(Rating, ["film_id", *columns], rows, common={"member_id": job.member_id}, on_conflict=on_conflict)
