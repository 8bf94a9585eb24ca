"""Films' decades, directors and genres, as the model takes them."""

from collections import defaultdict
from collections.abc import Iterable

from filmtrust.core.bulk import batches
from filmtrust.core.models import Source
from filmtrust.films.models import Film
from filmtrust.films.selectors import parts_of
from recommender.arrays import Ints
from recommender.blend.tags import KINDS, no_tags, tag_names, tag_numbers


def fetch_tags(films: Ints) -> Ints:
    tags, names = no_tags(films), _names(films.tolist())
    for row, film in enumerate(films.tolist()):
        if film in names:
            tags[row] = tag_numbers(names[film])
    return tags


def tag_words(films: Iterable[int]) -> dict[tuple[int, int], tuple[str, str]]:
    """For each film and tag that it has now, the tag's kind and name."""
    return {
        (film, number): (kind, name)
        for film, names in _names(films).items()
        for number, kind, name in zip(tag_numbers(names), KINDS, names, strict=True)
        if number
    }


def _names(films: Iterable[int]) -> dict[int, list[str]]:
    usable = Film.objects.exclude(source__kind=Source.Kind.TMDB)  # its terms bar machine learning
    genres: dict[tuple[int, int | None, str], list[str]] = defaultdict(list)
    for batch in batches(films):
        rows = usable.filter(pk__in=batch).values_list("pk", "year", "director", "genres__name")
        for pk, year, director, genre in rows:
            genres[pk, year, director] += [genre] if genre else []
    return {pk: tag_names(year, parts_of(director, ","), names) for (pk, year, director), names in genres.items()}
