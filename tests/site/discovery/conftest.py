import pytest

from filmtrust.films.models import Film, Genre
from filmtrust.films.services import add_film
from filmtrust.ratings.services import rate
from filmtrust.trust.services import set_level
from tests.club import new_member, work


def film_in(title, *genres, year=2000, **fields):
    return add_film(
        Film(title=title, year=year, **fields), [Genre.objects.get_or_create(name=name)[0] for name in genres]
    )


def titles(advice):
    return [prediction.film.title for prediction in advice.predictions]


@pytest.fixture
def club(owner, friend, stranger):
    """The owner trusts the friend at 10 and the stranger at 2. A crowd of three sides with the stranger."""
    films = {
        "Fright": (film_in("Fright", "Horror", year=1985, runtime=85), 5, 2.5),
        "Giggle": (film_in("Giggle", "Comedy", runtime=130), 1, 4.5),
        "Dread": (film_in("Dread", "Horror", runtime=100), 4.5, 4.5),
    }
    crowd = [stranger, *(new_member(f"crowd{n}") for n in range(3))]
    for film, by_friend, by_crowd in films.values():
        for member in (friend, *crowd):
            rate(member, film, by_friend if member == friend else by_crowd)
    set_level(owner, friend, 10)
    set_level(owner, stranger, 2)
    work()
    return {title: film for title, (film, *_) in films.items()}
