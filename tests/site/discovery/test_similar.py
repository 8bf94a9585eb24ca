from filmtrust.ratings.services import rate
from filmtrust.recommendations.similar import similar_films
from tests.club import change_site, new_member, work
from tests.site.discovery.conftest import film_in


def test_a_film_that_nobody_has_rated_goes_by_director_genres_and_era(site):
    film = film_in("Fright", "Horror", "Mystery", year=1985, director="Ann Other")
    expected = [
        film_in("Dread", "Horror", "Mystery", year=1995, director="Ann Other"),
        film_in("Shiver", "Horror", "Mystery", year=1986),
        film_in("Giggle", "Comedy", year=2020, director="Ann Other"),
        film_in("Creep", "Horror", "Action", year=1980),
    ]
    film_in("Saddle", "Western", year=1985)
    assert similar_films(film, 10) == expected
    assert similar_films(film_in("Nothing known", year=None), 10) == []


def test_shared_ratings_make_films_similar_and_private_ones_do_not(friend, browser, visitor):
    film, shared, secret = (film_in(title) for title in ("Fright", "Giggle", "Saddle"))
    for n in range(8):
        member = new_member(f"member{n}")
        for one in (film, shared, secret):
            rate(member, one, 1 + n % 5, private=one == secret)
    work()
    assert similar_films(film, 10) == [shared]
    path = f"/films/{film.pk}/similar/"
    assert path in (page := browser.get(film.get_absolute_url()).text)
    assert "Giggle" not in page
    assert all(part in browser.htmx(path).text for part in ("Giggle", "for you"))
    assert visitor.get(path).status_code == 302
    change_site(open_to_visitors=True)
    assert "Giggle" in visitor.get(path).text
