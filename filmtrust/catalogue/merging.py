"""Makes one film of two, and loses nothing that members recorded on either."""

from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

import msgspec
from django.db import models
from django.db.models import Q

from filmtrust.core.errors import RefusedError
from filmtrust.core.transactions import atomic
from filmtrust.films.models import Film, FilmName
from filmtrust.films.recording import fill_in
from filmtrust.films.selectors import facts_of, listed_films, references_to_films
from filmtrust.jobs.services import announce_change
from filmtrust.ratings.averages import forget_tallies
from filmtrust.ratings.models import ListItem, Rating, Review, Viewing
from filmtrust.recommendations.services import request_build

_NEVER = datetime.min.replace(tzinfo=UTC)


@atomic
def merge_films(kept_by_duplicate: Mapping[int, int]) -> None:
    """A duplicate stays behind, unlisted, so that its address and its own outside ids lead to the kept film."""
    duplicates, kept = set(kept_by_duplicate), set(kept_by_duplicate.values())
    films = listed_films().select_for_update().in_bulk(duplicates | kept)
    if duplicates & kept or len(films) < len(duplicates | kept):
        raise RefusedError("Only two different films that are still listed can be merged.")
    raters = set(Rating.objects.filter(film__in=duplicates).values_list("member", flat=True))
    for model, field in references_to_films():
        rows = model._base_manager.all()
        for duplicate in set(rows.filter(**{f"{field}__in": duplicates}).values_list(field, flat=True)):
            _settle_clashes(model, field, duplicate, kept_by_duplicate[duplicate])
            rows.filter(**{field: duplicate}).update(**{field: kept_by_duplicate[duplicate]})

    facts = facts_of(duplicates)
    for duplicate, film in kept_by_duplicate.items():
        handed = {name: getattr(films[duplicate], name) for name in ("imdb_id", "tmdb_id", "poster")}
        handed = {name: value for name, value in handed.items() if value and not getattr(films[film], name)}
        emptied = {name: Film._meta.get_field(name).get_default() for name in handed}  # type: ignore[union-attr]
        Film.objects.filter(pk=duplicate).update(merged_into=film, **emptied)
        Film.objects.filter(pk=film).update(**handed)
        vars(films[film]).update(handed)
    FilmName.objects.filter(film__in=duplicates).delete()
    while facts:  # several duplicates of one film take turns
        turn = {kept_by_duplicate[duplicate]: duplicate for duplicate in facts}
        fill_in({film: facts.pop(duplicate) for film, duplicate in turn.items()})
    forget_tallies(duplicates | kept)
    announce_change(*raters, shared=False)
    request_build()


def _settle_clashes(model: type[models.Model], field: str, duplicate: int, kept: int) -> None:
    """Where the two films have a row each and one is allowed, the kept film's stays, unless the model has a rule."""
    for fields, condition in _unique_sets(model):
        if field in fields:
            others = [model._meta.get_field(name).attname for name in fields if name != field]  # type: ignore[union-attr]
            rows = model._base_manager.filter(condition, **{f"{field}__in": [duplicate, kept]})
            seen: dict[tuple[Any, ...], models.Model] = {}
            for row in sorted(rows, key=lambda row: getattr(row, f"{field}_id") != kept):
                first = seen.setdefault(tuple(getattr(row, name) for name in others), row)
                if first is not row:
                    _RULES.get(model, _keep_first)(first, row)


def _unique_sets(model: type[models.Model]) -> Iterator[tuple[tuple[str, ...], Q]]:
    yield from (((field.name,), Q()) for field in model._meta.fields if field.unique)
    yield from ((tuple(fields), Q()) for fields in model._meta.unique_together)
    for constraint in model._meta.constraints:
        if isinstance(constraint, models.UniqueConstraint):
            yield tuple(constraint.fields), constraint.condition or Q()


def _keep_first(_: models.Model, other: models.Model) -> None:
    other.delete()


def _two_ratings(one: Rating, other: Rating) -> None:
    """The newer is the member's opinion. If the older differs, it stays as the opinion of an undated viewing."""
    newer, older = sorted((one, other), key=lambda rating: rating.rated_at or _NEVER, reverse=True)
    if older.stars != newer.stars:
        _undated_viewing(older, stars=older.stars)
    else:
        newer.private |= older.private
    if newer.source_id:  # undoing its import brings the older back
        state = msgspec.to_builtins([older.stars, older.rated_at, older.private, older.source_id])
        newer.replaced = [*(older.replaced or []), state, *(newer.replaced or [])]
    newer.save()
    older.delete()


def _two_reviews(one: Review, other: Review) -> None:
    older = min((one, other), key=lambda review: review.written_at or _NEVER)
    Review.objects.filter(pk=older.pk).update(viewing=_undated_viewing(older))


def _two_places(one: ListItem, other: ListItem) -> None:
    higher, lower = sorted((one, other), key=lambda item: item.position)
    higher.note = "\n\n".join(dict.fromkeys(filter(None, (higher.note, lower.note))))
    higher.source_id = higher.source_id if lower.source_id else None
    higher.save()
    lower.delete()


def _undated_viewing(entry: Rating | Review, stars: float | None = None) -> Viewing:
    owner = {"member_id": entry.member_id, "private": entry.private, "source_id": entry.source_id}
    return Viewing.objects.create(film_id=entry.film_id, stars=stars, **owner)


_RULES: dict[type[models.Model], Callable[[Any, Any], object]] = {
    Rating: _two_ratings,
    Review: _two_reviews,
    ListItem: _two_places,
}
