"""Which of a service's films, if any, is a catalogue film that has no outside id."""

from collections.abc import Iterable

from filmtrust.core.text import fold
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film


def is_namesake(film: Film, other: Facts) -> bool:
    """Whether they share a title, and a year give or take one, as databases differ on premieres."""
    titles = {fold(title) for title in (film.title, film.original_title)} - {""}
    near = film.year is not None and other.year is not None and abs(film.year - other.year) <= 1
    return near and any(fold(title) in titles for title in (other.title, other.original_title, *other.other_titles))


def beyond_doubt(film: Film, found: Iterable[Facts], *, complete: bool) -> Facts | None:
    """The one namesake by the same director. Failing that, a lone one of the very year, if the search was complete."""
    directors = _names(film.directors)
    namesakes = [other for other in found if is_namesake(film, other)]
    if theirs := [other for other in namesakes if directors & _names(other.directors)]:
        return theirs[0] if len(theirs) == 1 else None
    possible = [other for other in namesakes if not (directors and other.directors)]
    return possible[0] if complete and len(possible) == 1 and possible[0].year == film.year else None


def _names(people: Iterable[str]) -> set[frozenset[str]]:
    """In any order, since a family name may come first or last."""
    return {frozenset(fold(name).split()) for name in people}
