from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet

from filmtrust.core.bulk import batches
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film

FACT_COLUMNS = (
    *("title", "original_title", "other_titles", "director"),
    *("year", "runtime", "country", "imdb_id", "tmdb_id", "popularity"),
)


def listed_films() -> QuerySet[Film]:
    """Every film that has not been merged into another."""
    return Film.objects.filter(merged_into=None)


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
            lists = (_parts(others, "\n"), _parts(director, ","), tuple(sorted(genres[pk])))
            found[pk] = Facts(title, year, original, *lists, *rest)
    return found


def _parts(text: str, separator: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(separator))))
