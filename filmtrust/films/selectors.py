from collections.abc import Iterable, Iterator

from django.db.models import PROTECT, Exists, ManyToOneRel, Model, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from filmtrust.core.bulk import batches
from filmtrust.core.finding import fetch_or_404
from filmtrust.core.grouping import by_first
from filmtrust.core.prepared import fetch
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film, FilmName, Genre

FACT_COLUMNS = (
    *("title", "original_title", "other_titles", "director"),
    *("year", "runtime", "country", "imdb_id", "tmdb_id", "popularity"),
)


def listed_films() -> QuerySet[Film]:
    """Every film that has not been merged into another."""
    return Film.objects.filter(merged_into=None)


def names_keyed(key: str) -> QuerySet[FilmName]:
    """Asked for an equal key, PostgreSQL may take the far slower trigram index."""
    return FilmName.objects.filter(key__range=(key, key))


def film_or_404(film_id: int) -> Film:
    """An id goes on working after its film is merged into another."""
    film = fetch_or_404(lambda: Film.objects.filter(pk=film_id))
    return film.merged_into or film


def films_in_order(ids: Iterable[int]) -> list[Film]:
    """The films with these ids, leaving out any that are gone."""
    ids = list(ids)
    films = films_by_id(ids)
    return [films[pk] for pk in ids if pk in films]


def films_by_id(ids: list[int]) -> dict[int, Film]:
    return {film.pk: film for film in fetch(lambda: listed_films().filter(pk__in=ids))} if ids else {}


def genres_of(film: Film) -> list[Genre]:
    return fetch(lambda: Genre.objects.filter(films=film))


def facts_of(ids: Iterable[int]) -> dict[int, Facts]:
    return {pk: facts for some in batches(ids) for pk, facts in _facts(some)}


def _facts(ids: list[int]) -> Iterator[tuple[int, Facts]]:
    genres = by_first(
        fetch(lambda: Film.genres.through.objects.filter(film__in=ids).values_list("film", "genre__name"))
    )
    rows = fetch(lambda: Film.objects.filter(pk__in=ids).order_by("pk").values_list("pk", *FACT_COLUMNS))
    for pk, title, original, others, director, year, *rest in rows:
        lists = (parts_of(others, "\n"), parts_of(director, ","), tuple(sorted(genres[pk])))
        yield pk, Facts(title, year, original, *lists, *rest)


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
    asked = set(filter(None, ids))
    return dict(fetch(lambda: Film.objects.filter(pk__in=asked).values_list("pk", Coalesce("merged_into", "pk"))))


def parts_of(text: str, separator: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(separator))))
