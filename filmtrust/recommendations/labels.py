"""Films' genres, directors and series, as the rules for picks take them. Nothing is learned from these."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from filmtrust.core.bulk import batches
from filmtrust.core.grouping import by_first
from filmtrust.core.models import Source
from filmtrust.core.prepared import fetch
from filmtrust.films.facts import GENRES
from filmtrust.films.models import Film
from recommender.arrays import Ints
from recommender.serving.labels import Labels, label_of, no_labels

_BITS = {name: 1 << at for at, name in enumerate(GENRES)}


def genre_bits(names: Iterable[str]) -> int:
    return sum(_BITS.get(name, 0) for name in names)


class Particulars(NamedTuple):
    """What labels and tags are made from."""

    title: str
    year: int | None
    director: str
    is_from_tmdb: bool
    genres: list[str]


def particulars_of(films: Iterable[int]) -> dict[int, Particulars]:
    found = {}
    for batch in batches(films):
        for pk, rows in by_first(_rows(batch)).items():
            title, year, director, source, _ = rows[0]
            genres = [row[-1] for row in rows if row[-1]]
            found[pk] = Particulars(title, year, director, source == Source.Kind.TMDB, genres)
    return found


def _rows(ids: list[int]) -> list[tuple[Any, ...]]:
    columns = ("pk", "title", "year", "director", "source__kind", "genres__name")
    return fetch(lambda: Film.objects.filter(pk__in=ids).values_list(*columns))


def fetch_labels(films: Ints) -> Labels:
    return labels_from(particulars_of(films.tolist()), films)


def labels_from(known: dict[int, Particulars], films: Ints) -> Labels:
    labels = no_labels(films)
    for row, pk in enumerate(films.tolist()):
        if film := known.get(pk):
            director = film.director.partition(",")[0].strip()
            labels[row] = label_of(film.title, film.year, director, genre_bits(film.genres))
    return labels
