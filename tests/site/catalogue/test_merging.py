from datetime import UTC, date, datetime

import pytest

from filmtrust.catalogue.merging import merge_films
from filmtrust.core.errors import RefusedError
from filmtrust.films.facts import Facts
from filmtrust.films.matching import match
from filmtrust.films.search import search_films
from filmtrust.films.selectors import facts_of, references_to_films
from filmtrust.ratings.models import FilmList, Rating, Review, Viewing
from filmtrust.ratings.services import rate
from tests.club import new_film, predict, signed_in


@pytest.fixture
def double(film):
    return new_film("Hafenlichter", runtime=95, imdb_id="tt0000012")


def year(number):
    return datetime(number, 1, 1, tzinfo=UTC)


def test_nothing_is_lost(owner, friend, film, double):
    Rating.objects.create(member=owner, film=film, stars=2, rated_at=year(2010), private=True)
    Rating.objects.create(member=owner, film=double, stars=4, rated_at=year(2020))
    rate(friend, double, 5)
    Viewing.objects.create(member=owner, film=double, watched_on=date(2020, 1, 1))
    Review.objects.create(member=owner, film=film, text="First", written_at=year(2010))
    Review.objects.create(member=owner, film=double, text="Second", written_at=year(2020))
    films = FilmList.objects.create(member=owner, name="Ports")
    films.items.create(film=film, position=5, note="One")
    films.items.create(film=double, position=2, note="Two")

    merge_films({double.pk: film.pk})

    assert set(film.ratings.values_list("member", "stars")) == {(owner.pk, 4), (friend.pk, 5)}
    assert set(film.viewings.values_list("watched_on", "stars", "private", "review__text")) == {
        (date(2020, 1, 1), None, False, None),
        (None, 2, True, None),
        (None, None, False, "First"),
    }
    assert film.reviews.get(viewing=None).text == "Second"
    assert list(films.items.values_list("film", "position", "note")) == [(film.pk, 2, "Two\n\nOne")]
    assert not any(model._base_manager.filter(**{field: double}).exists() for model, field in references_to_films())
    merged = Facts("Harbour Lights", 2000, "", ("Hafenlichter",), ("A. Director",), runtime=95, imdb_id="tt0000012")
    assert facts_of([film.pk]) == {film.pk: merged}
    assert search_films("hafenlichter") == [film]
    assert predict(owner, film).raters == 1


def test_old_addresses_and_ids_lead_to_the_kept_film(browser, film, double):
    third = new_film("Port Lights", imdb_id="tt0000013")
    merge_films({third.pk: double.pk})
    merge_films({double.pk: film.pk})
    assert browser.get(third.get_absolute_url())["Location"] == film.get_absolute_url()
    assert browser.put_json(f"/api/v1/ratings/{third.pk}/", {"stars": 3}).json()["film"]["id"] == film.pk
    assert browser.get(f"/api/v1/predictions/?film={third.pk}").status_code == 200
    assert [found.film for found in match([Facts("?", imdb_id=f"tt00000{n}") for n in (12, 13)])] == [film.pk] * 2
    with pytest.raises(RefusedError):
        merge_films({film.pk: double.pk})


def test_the_admin_chooses_which_stays(boss, film, double):
    admin, ticked = signed_in(boss), {"action": "merge", "_selected_action": [film.pk, double.pk]}
    assert "Which title and details should stay?" in admin.post("/admin/films/film/", ticked).text
    admin.post("/admin/films/film/", ticked | {"keep": double.pk})
    film.refresh_from_db()
    assert film.merged_into == double
    assert "Hafenlichter" in admin.get("/admin/films/film/?q=harbour").text
