from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import PROTECT, Exists, ManyToOneRel, Model, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404

from filmtrust.core.bulk import batches
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film, FilmName

FACT_COLUMNS = (
    *("title", "original_title", "other_titles", "director"),
    *("year", "runtime", "country", "imdb_id", "tmdb_id", "popularity"),
)


def listed_films() -> QuerySet[Film]:
    """Every film that has not been merged into another."""
    return Film.objects.filter(merged_into=None)


def film_or_404(film_id: int) -> Film:
    """An id goes on working after its film is merged into another."""
    film = get_object_or_404(Film, pk=film_id)
    return film.merged_into or film


def films_in_order(ids: Iterable[int]) -> list[Film]:
    """The films with these ids, leaving out any that are gone."""
    ids = list(ids)
    films = listed_films().in_bulk(ids)
    return [films[pk] for pk in ids if pk in films]


def facts_of(ids: Iterable[int]) -> dict[int, Facts]:
    found = {}
    for some in batches(ids):
        genres = defaultdict(list)
        for film, name in Film.genres.through.objects.filter(film__in=some).values_list("film", "genre__name"):
            genres[film].append(name)
        rows = Film.objects.filter(pk__in=some).order_by("pk").values_list("pk", *FACT_COLUMNS)
        for pk, title, original, others, director, year, *rest in rows:
            lists = (parts_of(others, "\n"), parts_of(director, ","), tuple(sorted(genres[pk])))
            found[pk] = Facts(title, year, original, *lists, *rest)
    return found


def references_to_films() -> Iterator[tuple[type[Model], str]]:
    """Every foreign key to a film, in any app, but for the film's own names and genres."""
    for relation in Film._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel) and relation.related_model not in (FilmName, Film.genres.through):
            yield relation.related_model, relation.field.name


def unused_films() -> QuerySet[Film]:
    """Those that could be deleted: no record that protects its film refers to one."""
    films = listed_films()
    for model, field in references_to_films():
        if getattr(model, field).field.remote_field.on_delete is PROTECT:
            films = films.filter(~Exists(model._base_manager.filter(**{field: OuterRef("pk")})))
    return films


def present_ids(ids: Iterable[int | None]) -> dict[int | None, int]:
    """For each id, itself or that of the film it was merged into. A deleted film is left out."""
    found: dict[int | None, int] = {}
    for some in batches(set(filter(None, ids))):
        found |= Film.objects.filter(pk__in=some).values_list("pk", Coalesce("merged_into", "pk"))
    return found


def parts_of(text: str, separator: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(separator))))
