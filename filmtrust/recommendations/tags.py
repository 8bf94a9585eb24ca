"""Films' decades, directors and genres, as the model takes them."""

from collections.abc import Iterable

from filmtrust.films.selectors import parts_of
from filmtrust.recommendations.labels import Particulars, labels_from, particulars_of
from recommender.arrays import Ints
from recommender.blend.tags import KINDS, no_tags, tag_names, tag_numbers
from recommender.serving.labels import Labels


class SharedRead:
    """Gives tags and then labels for the same films from one read. Make a new one for each piece of work."""

    def __init__(self) -> None:
        self._known: dict[int, Particulars] = {}

    def tags(self, films: Ints) -> Ints:
        tags, names = no_tags(films), _names(self._read(films))
        for row, film in enumerate(films.tolist()):
            if film in names:
                tags[row] = tag_numbers(names[film])
        return tags

    def labels(self, films: Ints) -> Labels:
        return labels_from(self._read(films), films)

    def _read(self, films: Ints) -> dict[int, Particulars]:
        ids = films.tolist()
        self._known |= particulars_of(pk for pk in ids if pk not in self._known)
        return {pk: self._known[pk] for pk in ids if pk in self._known}


def fetch_tags(films: Ints) -> Ints:
    return SharedRead().tags(films)


def tag_words(films: Iterable[int]) -> dict[tuple[int, int], tuple[str, str]]:
    """For each film and tag that it has now, the tag's kind and name."""
    return {
        (film, number): (kind, name)
        for film, names in _names(particulars_of(films)).items()
        for number, kind, name in zip(tag_numbers(names), KINDS, names, strict=True)
        if number
    }


def _names(films: dict[int, Particulars]) -> dict[int, list[str]]:
    return {
        pk: tag_names(film.year, parts_of(film.director, ","), film.genres)
        for pk, film in films.items()
        if not film.is_from_tmdb  # its terms bar machine learning
    }
