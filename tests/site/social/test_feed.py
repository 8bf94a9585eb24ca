import re
from datetime import UTC, date, datetime, timedelta
from random import Random

import pytest

from filmtrust.core.models import Source
from filmtrust.ratings.diary.services import Log, log_viewing, mark_seen
from filmtrust.ratings.lists.services import add_to_watchlist, create_list
from filmtrust.ratings.models import FilmList, Rating, Review, Viewing
from filmtrust.ratings.services import rate, write_review
from filmtrust.social.feed.stories import friends_feed
from filmtrust.trust.services import follow
from tests.club import new_film, new_member

NOON = datetime(2024, 5, 10, 12, tzinfo=UTC)
HOUR = timedelta(hours=1)


def summary(stories):
    return [(one.verb, one.total, [take.film.title for take in one.takes] or one.lists[0].name) for one in stories]


def read(member):
    return summary(friends_feed(member, 20).stories)


@pytest.fixture
def films(site):
    return [new_film(letter) for letter in "ABCDEFGH"]


def test_a_reviewed_film_has_a_link_that_the_keyboard_reaches(friend, film, browser):
    write_review(friend, film, text="Fine.")
    assert f'<a href="{film.get_absolute_url()}">Harbour Lights</a>' in browser.get("/feed/").text


def test_a_film_logged_rated_and_reviewed_is_one_item(owner, friend, stranger, films):
    log_viewing(friend, films[0], Log(date(2020, 1, 1), stars=4, as_rating=True, review="Good."))
    log_viewing(friend, films[1], Log(is_rewatch=True))
    rate(friend, films[1], 2)
    rate(friend, films[2], 5)
    create_list(friend, name="Mine")
    mark_seen(friend, films[3])
    add_to_watchlist(friend, films[4])
    rate(stranger, films[5], 3)
    rate(owner, films[6], 3)
    stories = friends_feed(owner, 20).stories
    assert summary(stories) == [
        ("made", 1, "Mine"),
        ("rated", 1, ["C"]),
        ("rewatched", 1, ["B"]),
        ("reviewed", 1, ["A"]),
    ]
    assert [take.stars for story in stories for take in story.takes] == [5, 2, 4]


def test_a_sitting_spans_midnight_but_not_a_week(owner, friend, films):
    for film, gap in ((films[0], 2), (films[1], 24 * 7)):
        Rating.objects.create(member=friend, film=film, stars=3, rated_at=NOON + 11 * HOUR)
        Review.objects.create(member=friend, film=film, text="Words.", written_at=NOON + (11 + gap) * HOUR)
    assert read(owner) == [("reviewed", 1, ["B"]), ("reviewed", 1, ["A"]), ("rated", 1, ["B"])]


def test_a_burst_of_ratings_is_one_item_and_leaves_a_review_standing(owner, friend, films, browser):
    Review.objects.create(member=friend, film=films[0], text="Words.", written_at=NOON)
    for n, film in enumerate(films):
        Rating.objects.create(member=friend, film=film, stars=3, rated_at=NOON + n * HOUR)
    assert read(owner) == [("rated", 7, list("HGFEDC")), ("reviewed", 1, ["A"])]
    assert "And 1 more" in browser.get("/feed/").text


@pytest.mark.parametrize(("kind", "shown"), [("import", 0), ("dataset", 0), ("simulation", 4)])
def test_only_the_simulation_shows_among_sources(kind, shown, owner, films):
    source = Source.objects.create(kind=kind)
    member = new_member("made", source=source)
    follow(owner, member)
    made = {"member": member, "source": source}
    Rating.objects.create(film=films[0], stars=3, **made)
    Viewing.objects.create(film=films[1], stars=3, logged_at=NOON, **made)
    Review.objects.create(film=films[2], text="Words.", **made)
    FilmList.objects.create(name="List", **made)
    assert len(read(owner)) == shown


@pytest.mark.parametrize("many", [0, 30])
def test_pages_of_any_size_give_the_same_items_once(many, owner, friend, stranger, films, monkeypatch):
    monkeypatch.setattr("filmtrust.social.feed.events.MANY_AUTHORS", many)
    follow(owner, stranger)
    random = Random(0)

    def moment():
        return NOON - random.randrange(40) * 3 * HOUR

    for member in (friend, stranger):
        for film in films:
            Rating.objects.create(member=member, film=film, stars=3, rated_at=moment())
            Viewing.objects.create(member=member, film=film, stars=3, logged_at=moment())
            Review.objects.create(member=member, film=film, text="Words.", written_at=moment())
        FilmList.objects.bulk_create(FilmList(member=member, name=f"{n}", created_at=NOON) for n in range(5))
    whole = friends_feed(owner, 100).stories
    assert [one.at for one in whole] == sorted((one.at for one in whole), reverse=True)
    for size in (1, 7):
        pages = [friends_feed(owner, size)]
        while pages[-1].next_before:
            pages.append(friends_feed(owner, size, pages[-1].next_before))
        assert len(pages) > 3
        assert summary(story for page in pages for story in page.stories) == summary(whole)


def test_something_new_does_not_shift_the_next_page(owner, friend, films, browser, monkeypatch):
    monkeypatch.setattr("filmtrust.pages.social.feed.PAGE_SIZE", 1)
    for n, film in enumerate(films[:2]):
        Review.objects.create(member=friend, film=film, text=f"Review {n}.", written_at=NOON - n * HOUR)
    cursor = re.search(r"before=(\d+)", browser.get("/feed/").text)[1]
    write_review(friend, films[2], text="Newest.")
    assert "Review 1." in browser.get(f"/feed/?before={cursor}").text
    for odd in ("x", "9" * 30, "9" * 17):
        assert "Newest." in browser.get(f"/feed/?before={odd}").text
    assert "nothing earlier" in browser.get("/feed/?before=-5").text
