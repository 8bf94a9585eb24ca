from datetime import UTC, date, datetime

import pytest

from filmtrust.ratings.diary.services import Log, log_viewing
from filmtrust.ratings.models import Rating
from filmtrust.ratings.services import rate
from tests.club import signed_in
from tests.site.journal.conftest import titles


@pytest.fixture
def history(owner, friend, films):
    ant, bee, cat, dog = films
    for film, stars, theirs, year in ((ant, 3, 1, 2020), (bee, 5, 5, None), (cat, 2, 4.5, 2022)):
        rate(owner, film, stars)
        rate(friend, film, theirs)
        Rating.objects.filter(member=owner, film=film).update(rated_at=year and datetime(year, 1, 1, tzinfo=UTC))
    log_viewing(owner, dog, Log(date(2021, 1, 1)))
    log_viewing(owner, ant, Log(date(2023, 5, 6)))


@pytest.mark.parametrize(
    ("query", "order"),
    [
        ("", "Ant cat Dög Bee"),
        ("sort=date&reverse", "Dög cat Ant Bee"),
        ("sort=stars", "Bee Ant cat Dög"),
        ("sort=stars&reverse", "cat Ant Bee Dög"),
        ("sort=title", "Ant Bee cat Dög"),
        ("sort=year", "Dög Ant cat Bee"),
        ("sort=average", "Bee cat Ant Dög"),
        ("sort=difference", "Ant Bee cat Dög"),
        ("sort=difference&reverse", "cat Bee Ant Dög"),
        ("sort=nonsense", "Ant cat Dög Bee"),
    ],
)
def test_each_order_puts_blanks_last(history, browser, query, order):
    assert titles(browser.get(f"/people/owner/?{query}")) == order.split()


def test_stars_stand_beside_the_average(history, friend):
    page = signed_in(friend).get("/people/owner/").text
    assert all(part in page for part in ("4 films", "Average 2.0", "+1.0", "Average 3.3", "−1.3", "Seen, not rated"))
    assert page.count("<time") == 3


@pytest.mark.parametrize("tab", ["", "diary/", "reviews/", "watchlist/", "lists/"])
def test_an_empty_tab_tells_its_owner_what_to_do(browser, friend, tab):
    assert "Import your history" in browser.get(f"/people/owner/{tab}").text
    assert "When friend shares something" in browser.get(f"/people/friend/{tab}").text
    assert "Go to the first page" in browser.get(f"/people/owner/{tab}?page=9").text
