"""Search on a catalogue that is large enough for the index file."""

import pytest

from filmtrust.films import candidates, index
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film
from filmtrust.films.recording import create_films
from filmtrust.films.search import search_films
from filmtrust.films.services import save_film
from tests.club import new_film, work

TITLES = ["Harbour Lights", "The Salt Road", "Salt", "Star Wars", "Up", "Upstream", "Eleven 11100", "Eleven 1111"]
QUERIES = ["harb", "harbor lihgts", "road salt", "salt", "slat", "starwars", "up", "u", "1111", "salt 1995", "zzqxj"]


@pytest.fixture
def catalogue(site, monkeypatch):
    monkeypatch.setattr(index, "LARGE", 5)
    create_films([Facts(title, 1995, popularity=7**at) for at, title in enumerate(TITLES)], None)


def found(query):
    return [film.title for film in search_films(query)]


def test_the_file_finds_what_the_database_does(catalogue):
    expected = list(map(found, QUERIES))
    assert all(expected[:-1])
    work()
    assert isinstance(candidates.names(), candidates.InFile)
    assert list(map(found, QUERIES)) == expected


def test_it_gives_the_best_known_and_any_exact_title(catalogue):
    create_films([Facts(f"Salt {number}", popularity=100 + number) for number in range(300)], None)
    work()
    assert found("sal")[:2] == ["Salt 299", "Salt 298"]
    assert found("salt")[0] == "Salt"


def test_changes_are_found_before_it_is_made_again(catalogue, monkeypatch):
    work()
    before, renamed = index.current_index(), Film.objects.get(title="Star Wars")
    renamed.title = "Zebra Crossing"
    save_film(renamed)
    work()
    assert index.current_index() is before
    assert [found(query) for query in ("star wars", "zeb", "zerba")] == [[], ["Zebra Crossing"], ["Zebra Crossing"]]
    monkeypatch.setattr(index, "ENOUGH_LATER", 1)
    new_film("Newer")
    work()
    assert index.current_index().later() == []


def test_a_damaged_file_is_passed_over(catalogue, settings):
    work()
    (settings.STORAGE_DIR / "snapshots/names.index").write_bytes(b"damaged")
    assert found("harb") == ["Harbour Lights"]
