from collections.abc import Iterable

from filmtrust.core.errors import RefusedError
from filmtrust.core.text import fold
from filmtrust.core.transactions import atomic, take_turn
from filmtrust.films.models import Film, FilmName, Genre
from filmtrust.films.recording import lock_catalogue, reindex
from filmtrust.films.search import key_of
from filmtrust.films.selectors import facts_of


class AlreadyListedError(RefusedError):
    def __init__(self, film: Film) -> None:
        super().__init__(f"{film} is already in the catalogue.")
        self.film = film


@atomic
def add_film(film: Film, genres: Iterable[Genre] = ()) -> Film:
    """Saves a film that a member typed in, unless one has its title, and no other year or director."""
    take_turn("film", key_of(film.title))
    titled = FilmName.objects.filter(key=key_of(film.title)).exclude(kind=FilmName.Kind.DIRECTOR)
    namesakes = Film.objects.filter(pk__in=titled.values("film"))
    for other in namesakes.filter(year=film.year) if film.year else namesakes:
        names, other_names = set(fold(film.director).split()), set(fold(other.director).split())
        if not names or not other_names or names & other_names:
            raise AlreadyListedError(other)
    save_film(film)
    film.genres.set(genres)
    return film


@atomic
def save_film(film: Film) -> None:
    """Saves a film, and the names that search finds it by."""
    lock_catalogue()
    film.save()
    reindex(facts_of([film.pk]))
