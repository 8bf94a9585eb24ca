from filmtrust.ratings.lists.services import add_to_watchlist
from filmtrust.ratings.models import FilmList, ListItem
from filmtrust.ratings.services import rate
from tests.club import signed_in, work
from tests.site.journal.conftest import titles


def test_the_toggle_on_a_card_and_on_the_films_page(film, browser):
    path, pressed = f"/films/{film.pk}/want/", f'id="want-{film.pk}" name="turn" value="off" aria-pressed="true"'
    for _ in range(2):
        assert pressed in browser.htmx(path, {"turn": "on"}).text
    assert all(pressed in browser.get(page).text for page in ("/films/?q=harbour", film.get_absolute_url()))
    assert browser.post(path, {"turn": "off"}).status_code == 302
    assert not ListItem.objects.exists()


def test_it_is_sorted_by_predicted_stars_or_by_date(owner, friend, films, browser):
    for film, stars in zip(films, (3, 5, 1, 4), strict=True):
        rate(friend, film, stars)
        add_to_watchlist(owner, film)
    work()
    assert titles(browser.get("/people/owner/watchlist/")) == ["Bee", "Dög", "Ant", "cat"]
    assert titles(browser.get("/people/owner/watchlist/?sort=added")) == ["Dög", "cat", "Bee", "Ant"]


def test_a_first_rating_takes_a_film_off_but_a_rated_film_can_go_back_on(owner, film):
    for stars, left in ((4, 0), (5, 1)):
        add_to_watchlist(owner, film)
        rate(owner, film, stars)
        assert ListItem.objects.count() == left


def test_it_can_be_made_private_and_shared_again(owner, friend, film, browser):
    add_to_watchlist(owner, film)
    for private, shown in (("on", []), ("off", [film.title])):
        assert titles(browser.post("/watchlist/privacy/", {"private": private}, follow=True)) == [film.title]
        assert titles(signed_in(friend).get("/people/owner/watchlist/")) == shown


def test_undoing_an_import_leaves_what_was_added_by_hand(owner, films, browser, imported):
    watchlist = FilmList.objects.create(member=owner, name="Watchlist", is_watchlist=True, source=imported)
    watchlist.items.create(film=films[0], position=1, source=imported)
    add_to_watchlist(owner, films[1])
    imported.delete()
    assert titles(browser.get("/people/owner/watchlist/")) == ["Bee"]
