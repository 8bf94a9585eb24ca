"""What one member's file may do to the films that everyone sees."""

import pytest

from filmtrust.catalogue.loading import load_catalogue
from filmtrust.catalogue.models import Twin
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film
from filmtrust.films.selectors import facts_of
from filmtrust.imports import selectors, services
from filmtrust.imports.models import Outcome
from tests.club import new_film
from tests.site.catalogue import files as catalogues
from tests.site.imports.files import IMDB, RATINGS, imported, rating_file, stars


@pytest.fixture
def load(tmp_path):
    return lambda files=catalogues.MOVIELENS: load_catalogue(catalogues.saved(tmp_path, files))


def facts(**filters):
    return next(iter(facts_of([Film.objects.get(**filters).pk]).values()))


def test_a_preview_reports_the_id_that_a_film_will_gain(owner, film):
    file = IMDB + "tt0000012,9,2020-01-01,Harbour Lights,,movie,7,95,2000,,1,,\n"
    for preview in (True, False):
        job = imported(owner, file, preview=preview)
        assert selectors.lines(job, job.items.all())[0].report()["imdb_id"] == "tt0000012"


def test_a_private_file_does_not_put_its_films_among_the_best_known(owner, film):
    rows = "tt0000012,9,,Harbour Lights,,movie,7,95,2000,,900000,,\ntt0000099,9,,Guilty,,movie,7,95,2000,,800000,,\n"
    imported(owner, IMDB + rows, sharing="nothing")
    assert list(Film.objects.values_list("popularity", "runtime")) == [(0, 95)] * 2


def test_a_spreadsheet_gives_a_listed_film_no_details(owner):
    film = new_film("Harbour Lights")
    imported(owner, "Title,Year,Rating,IMDb ID,TMDB ID,Director,Runtime\nHarbour Lights,2000,4,tt0000012,1,no idea,2\n")
    assert facts(pk=film.pk) == Facts("Harbour Lights", 2000, imdb_id="tt0000012")


def test_a_load_corrects_a_film_that_a_file_created(owner, load):
    imported(owner, "Title,Rating,IMDb ID,Director,Runtime,Genre\nthe boat one,4,tt0000012,no idea,2,Horror\n")
    load(catalogues.IMDB)
    assert facts(ratings__member=owner) == Facts(
        "Harbour Lights", 2000, "", (), ("A. Director",), ("Drama",), 95, imdb_id="tt0000012"
    )


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_load_takes_a_wrong_id_away(owner, load, is_listed):
    if is_listed:
        new_film("Harbour Lights")
    imported(owner, "Title,Year,Rating,IMDb ID\nHarbour Lights,2000,4,tt0000011\n")
    load()
    assert (stars(owner), owner.ratings.get().film.imdb_id) == ({"Harbour Lights": 4}, "tt0000012")
    assert facts(imdb_id="tt0000011").titles == ["The Salt Road", "La Route du sel"]


def test_a_film_known_only_by_its_id_takes_the_first_title_that_comes(owner, stranger):
    imported(owner, "imdbID,Rating\ntt0000012,4\n")
    imported(stranger, IMDB + "tt0000012,9,2020-01-01,Harbour Lights,,movie,7,95,2000,,1,,\n")
    assert facts(ratings__member=owner).titles == ["Harbour Lights"]


@pytest.mark.parametrize("title", ["Harbour Lights", "Harbour Lights: The Making Of"])
def test_a_load_does_not_merge_a_film_into_one_that_the_member_said_it_is_not(owner, load, title):
    load()
    services.settle(imported(owner, rating_file(4, "2020-01-01", title)).items.get(), Outcome.CREATED)
    assert load().doubtful == 1
    assert owner.ratings.get().film.imdb_id is None


def test_loading_again_does_not_settle_a_doubt(owner, load):
    imported(owner, rating_file(5, "2020-01-01") + "2021-01-01,Harbour Lights: The Making Of,2000,b,1\n")
    for is_dismissed in (False, True, True):
        load()
        assert stars(owner) == {"Harbour Lights": 5, "Harbour Lights: The Making Of": 1}
        Twin.objects.update(is_dismissed=is_dismissed)


def test_a_load_does_not_merge_namesakes_into_one(owner, load):
    imported(owner, RATINGS + "2020-01-01,Harbour Lights,2000,a,1\n2021-01-01,Harbour Lights,2000,b,5\n")
    assert (load().doubtful, owner.ratings.count()) == (2, 2)
