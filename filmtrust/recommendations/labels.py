"""Films' genres, directors and series, as the rules for picks take them. Nothing is learned from these."""

from collections import defaultdict
from collections.abc import Iterable

from filmtrust.core.bulk import batches
from filmtrust.films.facts import GENRES
from filmtrust.films.models import Film
from recommender.arrays import Ints
from recommender.serving.labels import Labels, label_of, no_labels

_BITS = {name: 1 << at for at, name in enumerate(GENRES)}


def genre_bits(names: Iterable[str]) -> int:
    return sum(_BITS.get(name, 0) for name in names)


def fetch_labels(films: Ints) -> Labels:
    labels, rows = no_labels(films), {film: row for row, film in enumerate(films.tolist())}
    genres = defaultdict(list)
    for batch in batches(rows):
        found = Film.objects.filter(pk__in=batch).values_list("pk", "title", "year", "director", "genres__name")
        for pk, title, year, director, genre in found:
            genres[pk, title, year, director].append(genre)
    for (pk, title, year, director), names in genres.items():
        labels[rows[pk]] = label_of(title, year, director.partition(",")[0].strip(), genre_bits(names))
    return labels
