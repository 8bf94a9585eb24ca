import pytest

from filmtrust.films.models import Film
from filmtrust.films.search import search_films
from filmtrust.films.services import AlreadyListedError, save_film
from filmtrust.films.starter import load_starter_catalogue
from tests.club import new_film

pytestmark = pytest.mark.django_db


def test_the_starter_catalogue_is_broad_and_loads_once():
    load_starter_catalogue()
    load_starter_catalogue()
    films = list(Film.objects.prefetch_related("genres"))
    assert len({(film.title, film.year) for film in films}) == len(films) >= 500
    assert {film.year // 10 * 10 for film in films} >= set(range(1920, 2030, 10))
    assert len({film.country for film in films}) >= 40
    assert all(film.director and film.runtime and film.genres.all() and not film.imdb_id for film in films)


def test_search_forgives_how_people_type():
    load_starter_catalogue()
    expected = {
        "amelie": "Amélie",
        "AMÉL": "Amélie",
        "godfather": "The Godfather",
        "the godfahter": "The Godfather",
        "alein": "Alien",
        "shawshank redemtion": "The Shawshank Redemption",
        "pulp ficton": "Pulp Fiction",
        "casablanka": "Casablanca",
        "knight dark": "The Dark Knight",
        "starwars": "Star Wars",
        "schindlers list": "Schindler's List",
        "singin’ in the rain": "Singin' in the Rain",
        "sen to chihiro": "Spirited Away",
        "wall e": "WALL·E",
        "psycho 1960": "Psycho",
        "2001": "2001: A Space Odyssey",
        "up": "Up",
        "m": "M",
    }
    assert {query: search_films(query)[0].title for query in expected} == expected
    assert {film.director for film in search_films("kurosawa", limit=4)} == {"Akira Kurosawa"}
    assert search_films("zzzzqqq") == []


@pytest.mark.parametrize("query", ["", "  ", '"', "%", "a OR", "NEAR(", "\0", "'; --", "x" * 5000])
def test_a_query_is_only_text(film, query):
    assert set(search_films(query)) <= {film}


def test_a_title_in_another_script_is_found_as_typed():
    film = new_film("Сталкер")
    assert search_films("сталкер") == search_films("stalker") == [film]


def test_a_corrected_title_is_found_in_place_of_the_old_one(film):
    film.title = "Quayside"
    save_film(film)
    assert (search_films("quay"), search_films("harbour")) == ([film], [])


def test_the_same_film_is_not_added_twice(film):
    with pytest.raises(AlreadyListedError):
        new_film("harbour  lights!")
    assert new_film("Harbour Lights", year=1950) != film
    assert new_film("Harbour Lights", director="Someone Else") != film
