import pytest

from filmtrust.films.models import Film, Genre
from filmtrust.ratings.models import Rating, Review
from filmtrust.ratings.services import rate, write_review
from tests.club import new_film, work


def test_a_films_page_has_my_rating_the_prediction_friends_everyone_and_reviews(owner, friend, stranger, film, browser):
    for member, stars in ((owner, 2), (friend, 4.5), (stranger, 1)):
        rate(member, film, stars)
    write_review(stranger, film, text="Slow.\n\n<b>Very</b> slow.")
    work()
    page = browser.get(film.get_absolute_url()).text
    for expected in (
        "You gave it 2★",
        "would predict",
        "friend</a> gave it 4.5★",
        "2.5★</strong> from 3 ratings",
    ):
        assert expected in page
    assert "<p>&lt;b&gt;Very&lt;/b&gt; slow.</p>" in page


def test_search_results_carry_predictions(friend, film, browser):
    rate(friend, film, 3.5)
    work()
    assert "★ <small>for you" in browser.htmx("/films/?q=harbor").text
    assert "Harbour Lights" in browser.htmx("/films/suggestions/?q=harb").text
    assert "Nothing like" in browser.get("/films/?q=zzzzzz").text


def test_adding_a_film(browser):
    genre = Genre.objects.create(name="Drama")
    form = {"title": "Salt <Road>", "year": 1999, "genres": [genre.pk]}
    assert "Salt &lt;Road&gt;" in browser.post("/films/add/", form, follow=True).text
    assert "is already here" in browser.post("/films/add/", form).text
    assert "is already here" in browser.post("/films/add/", {"title": "salt road"}).text
    assert "is required" in browser.post("/films/add/", {"title": "\u200b"}).text
    assert "errorlist" in browser.post("/films/add/", {"title": "Early", "year": 99}).text
    assert list(Film.objects.get().genres.all()) == [genre]


def test_rating_works_without_javascript(film, browser):
    response = browser.post(
        f"/films/{film.pk}/rate/", {"stars": "3.5"}, headers={"Referer": "http://testserver/welcome/"}
    )
    assert (response.url, Rating.objects.get().stars) == (f"http://testserver/welcome/#rate-{film.pk}", 3.5)
    assert f'id="rate-{film.pk}"' in browser.get("/welcome/").text
    assert (
        browser.post(f"/films/{film.pk}/rate/", {"unrate": ""}, headers={"Referer": "http://elsewhere.example/"}).url
        == "/"
    )
    assert not Rating.objects.exists()


def test_a_card_keeps_a_rating_private_and_the_full_form_can_change_that(film, browser):
    path = f"/films/{film.pk}/rate/"
    assert "checked" in browser.htmx(path, {"full": "", "private": "on"}).text
    browser.htmx(path, {"full": "", "private": "on", "stars": "2"})
    assert 'aria-label="4 stars" aria-pressed="true"' in browser.htmx(path, {"stars": "4"}).text
    assert Rating.objects.get().private
    browser.htmx(path, {"full": ""})
    assert Rating.objects.values_list("stars", "private").get() == (4, False)


@pytest.mark.parametrize("stars", ["0", "5.5", "3.3", "nan", "many"])
def test_other_ratings_are_refused_with_the_reason(film, browser, stars):
    response = browser.htmx(f"/films/{film.pk}/rate/", {"stars": stars})
    assert (response.status_code, Rating.objects.count()) == (400, 0)
    assert "stars" in response.text


def test_writing_editing_and_deleting_a_review(film, browser):
    path = f"/films/{film.pk}/review/"
    browser.post(path, {"text": "First thoughts."})
    assert (
        "This has spoilers" in browser.post(path, {"text": "Second thoughts.", "has_spoilers": "on"}, follow=True).text
    )
    assert "x" * 20_001 in browser.post(path, {"text": "x" * 20_001}).text
    assert Review.objects.get().text == "Second thoughts."
    assert "Second thoughts." in browser.get(path).text
    browser.post(path, {"delete": ""})
    assert not Review.objects.exists()


@pytest.mark.parametrize(("page", "cards"), [("1", 24), ("2", 6), ("3", 0), ("-1", 24), ("x", 24), ("9" * 30, 0)])
def test_the_quick_grid_is_paged(browser, page, cards):
    for n in range(30):
        new_film(f"Film {n}")
    assert browser.get(f"/welcome/?page={page}").text.count('class="card"') == cards
