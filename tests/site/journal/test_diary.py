from datetime import UTC, date, datetime

import pytest
from django.urls import reverse

from filmtrust.core.errors import RefusedError
from filmtrust.ratings.diary.services import Log, delete_viewing, edit_viewing, log_viewing
from filmtrust.ratings.lists.selectors import watchlist_film_ids
from filmtrust.ratings.lists.services import add_to_watchlist
from filmtrust.ratings.models import Rating, Review, Viewing
from filmtrust.ratings.services import rate, write_review
from tests.club import picked, signed_in
from tests.site.journal.conftest import titles

DAY = date(2024, 3, 9)


def test_logging_fills_the_diary_and_takes_the_film_off_the_watchlist_and_picks(owner, friend, film, browser):
    rate(friend, film, 5)
    add_to_watchlist(owner, film)
    assert picked(owner) == [film]
    entry = {"watched_on": DAY, "stars": "3.5", "is_rewatch": "on", "tags": "Cinema, cinema ,, a  b", "note": "*Wet*"}
    assert browser.post(f"/films/{film.pk}/log/?next=//elsewhere.example", entry).url == f"/films/{film.pk}/#viewings"
    viewing = Viewing.objects.get()
    assert (viewing.tags, viewing.logged_at is None) == (["Cinema", "a b"], False)
    assert (picked(owner), watchlist_film_ids(owner, owner), owner.ratings.count()) == ([], [], 0)
    for path, when in (("/people/owner/diary/", "March 2024"), (film.get_absolute_url(), "9 Mar 2024")):
        page = browser.get(path).text
        assert all(part in page for part in (when, "★★★½", "Rewatch", "?tag=a%20b", "<em>Wet</em>"))


@pytest.mark.parametrize(
    ("rating_is_private", "entry_is_private", "after"),
    [(None, False, (2, False)), (None, True, (2, True)), (True, False, (2, True)), (False, True, (5, False))],
)
def test_an_entrys_stars_as_the_rating(owner, film, rating_is_private, entry_is_private, after):
    if rating_is_private is not None:
        rate(owner, film, 5, private=rating_is_private)
    log_viewing(owner, film, Log(stars=2, as_rating=True, private=entry_is_private))
    assert Rating.objects.values_list("stars", "private").get() == after


def test_today_is_today_anywhere_on_earth(owner, film, monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime(2024, 3, 8, 10, 30, tzinfo=UTC))
    log_viewing(owner, film, Log(DAY))
    with pytest.raises(RefusedError, match="not come yet"):
        log_viewing(owner, film, Log(date(2024, 3, 10)))


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ({"watched_on": "9999-01-01"}, "not come yet"),
        ({"watched_on": "0024-01-01"}, "no films before"),
        ({"stars": "3.3"}, "valid choice"),
        ({"tags": "x" * 101}, "A tag can have"),
        ({"tags": ",".join(map(str, range(101)))}, "100 tags at most"),
    ],
)
def test_a_refused_entry_says_why_and_keeps_the_words(film, browser, entry, reason):
    page = browser.post(f"/films/{film.pk}/log/", entry | {"review": "Hard-won words."}).text
    assert (reason in page, "Hard-won words." in page, Viewing.objects.count()) == (True, True, 0)


def test_filters_and_order(owner, films, browser):
    ant, bee, cat, dog = films
    log_viewing(owner, ant, Log(tags=["Été"]))
    log_viewing(owner, bee, Log(date(2023, 1, 1), tags=["été", "x"]))
    log_viewing(owner, cat, Log(DAY, tags=["été indien"]))
    log_viewing(owner, dog, Log())
    for query, expected in {
        "": "cat Bee Ant",
        "year=2023": "Bee",
        "tag=ÉTÉ": "Bee Ant",
        "tag=été&year=2024": "",
        f"film={cat.pk}": "cat",
        "year=²&film=x&tag=%00": "cat Bee Ant",
    }.items():
        assert titles(browser.get(f"/people/owner/diary/?{query}")) == expected.split()


def test_seen_in_one_tap_and_back(owner, film, browser):
    path = f"/films/{film.pk}/seen/"
    for _ in range(2):
        assert 'value="off" aria-pressed="true"' in browser.htmx(path, {"turn": "on"}).text
    assert Viewing.objects.get().watched_on is None
    assert (titles(browser.get("/people/owner/")), titles(browser.get("/people/owner/diary/"))) == ([film.title], [])
    browser.post(path, {"turn": "off"})
    assert not Viewing.objects.exists()
    log_viewing(owner, film, Log(DAY))
    assert (browser.htmx(path, {"turn": "off"}).status_code, Viewing.objects.count()) == (400, 1)


def test_an_edited_entry_outlasts_its_import(owner, film, browser, imported):
    viewing = Viewing.objects.create(member=owner, film=film, watched_on=DAY, stars=4, tags=["a", "b"], source=imported)
    path = reverse("edit_viewing", args=[viewing.pk])
    assert all(part in browser.get(path).text for part in ('"2024-03-09"', '"a, b"', '"4 stars" checked'))
    assert browser.post(f"{path}?next=/people/owner/diary/", {"note": "Mine."}).url == "/people/owner/diary/"
    imported.delete()
    assert Viewing.objects.values_list("note", "logged_at").get() == ("Mine.", None)


def test_a_review_turns_private_with_its_entry_but_stays_private_if_set_apart(owner, film):
    viewing = log_viewing(owner, film, Log(DAY, review="Words."))
    for private in (True, False):
        edit_viewing(owner, viewing, Log(DAY, review="Words.", private=private))
        assert Review.objects.get().private == private
    write_review(owner, film, text="Words.", private=True, viewing=viewing)
    edit_viewing(owner, viewing, Log(DAY, review="More words."))
    assert Review.objects.values_list("text", "private").get() == ("More words.", True)


def test_deleting_entries_keeps_their_reviews(owner, film, browser):
    for viewing in [log_viewing(owner, film, Log(DAY, review=text)) for text in ("First.", "Second.")]:
        page = browser.post(reverse("delete_viewing", args=[viewing.pk]), follow=True).text
        assert all(part in page for part in ("review is still", "First.", "Second."))
    browser.post(f"/films/{film.pk}/seen/", {"turn": "off"})
    assert (titles(browser.get("/people/owner/diary/")), Review.objects.count()) == ([], 2)


def test_nobody_else_changes_an_entry(owner, friend, film):
    viewing = log_viewing(owner, film, Log(DAY))
    for view in ("edit_viewing", "delete_viewing"):
        assert signed_in(friend).post(reverse(view, args=[viewing.pk]), {"note": "x"}).status_code == 404
    with pytest.raises(RefusedError):
        delete_viewing(friend, viewing)
