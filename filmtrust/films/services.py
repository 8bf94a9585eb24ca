from collections.abc import Iterable, Iterator, Sequence

from django.db import transaction

from filmtrust.core.bulk import insert_rows
from filmtrust.core.errors import RefusedError
from filmtrust.core.text import fold
from filmtrust.films.models import Film, FilmName, Genre
from filmtrust.films.search import key_of


class AlreadyListedError(RefusedError):
    def __init__(self, film: Film) -> None:
        super().__init__(f"{film} is already in the catalogue.")
        self.film = film


@transaction.atomic
def add_film(film: Film, genres: Iterable[Genre] = ()) -> Film:
    """Saves a film that a member typed in, unless one has its title, and no other year or director."""
    titled = FilmName.objects.filter(key=key_of(film.title)).exclude(kind=FilmName.Kind.DIRECTOR)
    namesakes = Film.objects.filter(pk__in=titled.values("film"))
    for other in namesakes.filter(year=film.year) if film.year else namesakes:
        names, other_names = set(fold(film.director).split()), set(fold(other.director).split())
        if not names or not other_names or names & other_names:
            raise AlreadyListedError(other)
    create_films([film])
    film.genres.set(genres)
    return film


def create_films(films: Sequence[Film]) -> None:
    Film.objects.bulk_create(films, batch_size=2000)
    _index(films)


@transaction.atomic
def save_film(film: Film) -> None:
    """Saves a film, and the names that search finds it by."""
    film.save()
    film.names.all().delete()
    _index([film])


def _index(films: Iterable[Film]) -> None:
    rows = ((film.pk, kind.value, key_of(name)) for film in films for kind, name in _names(film) if name)
    insert_rows(FilmName, ["film_id", "kind", "key"], rows, common={})


def _names(film: Film) -> Iterator[tuple[FilmName.Kind, str]]:
    yield FilmName.Kind.TITLE, film.title
    yield FilmName.Kind.OTHER_TITLE, film.original_title
    yield from ((FilmName.Kind.DIRECTOR, name) for name in film.directors)
