from collections.abc import Iterable

from django.db.models import QuerySet

from filmtrust.films.models import Film


def listed_films() -> QuerySet[Film]:
    """Every film that has not been merged into another."""
    return Film.objects.filter(merged_into=None)


def films_in_order(ids: Iterable[int]) -> list[Film]:
    """The films with these ids, leaving out any that are gone."""
    ids = list(ids)
    films = listed_films().in_bulk(ids)
    return [films[pk] for pk in ids if pk in films]
