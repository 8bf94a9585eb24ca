"""Promises 5 and 6, for the diary, reviews, the watchlist and lists."""

from datetime import date

import pytest

from filmtrust.core.ids import Scrambled
from filmtrust.ratings.diary.services import Log, log_viewing
from filmtrust.ratings.lists import services as lists
from filmtrust.ratings.services import rate, write_review
from filmtrust.trust.services import block, follow
from tests.club import change_site, new_film, set_visibility, signed_in
from tests.privacy.sight import differences, everything_seen

SECRETS = ("secret-tag", "Secret note", "Secret review", "Secret list", "Secret item")


def record(member, film, *, private):
    entry = Log(date(2019, 7, 7), True, 0.5, "Secret note", ["secret-tag"], private, "Secret review", as_rating=True)
    log_viewing(member, film, entry)
    film_list = lists.create_list(member, name="Secret list", private=private)
    lists.add_to_list(member, film_list, film)
    lists.write_note(member, film_list, film, "Secret item")
    lists.set_watchlist_private(member, private)
    lists.add_to_watchlist(member, film)


def secrets_seen(browser):
    pages = everything_seen(browser).values()
    return tuple(secret for secret in SECRETS if any(secret in page for page in pages))


def test_private_entries_leave_no_trace_for_anyone_else(owner, friend, boss, visitor, film, browser, monkeypatch):
    for size in ("people.PAGE_SIZE", "journal.diary.PAGE_SIZE", "journal.reviews.PAGE_SIZE"):
        monkeypatch.setattr(f"filmtrust.pages.{size}", 1)  # so that one more entry would start a second page
    monkeypatch.setattr("filmtrust.pages.journal.lists.LISTS_ON_A_PAGE", 1)
    change_site(open_to_visitors=True)
    set_visibility(owner, "public")
    unmentioned = new_film("Unmentioned")
    log_viewing(owner, film, Log(date(2018, 1, 1), stars=4, tags=["open"], review="Open.", as_rating=True))
    lists.create_list(owner, name="Open")
    others = [signed_in(friend), signed_in(boss), visitor]
    seen = [everything_seen(other) for other in others]

    for one in (film, unmentioned):
        record(owner, one, private=True)
    for before, other in zip(seen, others, strict=True):
        after = everything_seen(other)
        assert differences(before, after) == set()
        assert {after[path][:3] for path in after.keys() - before.keys()} - {"302", "401"} == {"404"}
    assert secrets_seen(browser) == SECRETS
    assert ">Private<" in browser.get("/people/owner/?sort=title&reverse").text
    for tab in ("diary", "reviews", "watchlist", "lists"):
        assert '"badge">private' in browser.get(f"/people/owner/{tab}/").text


@pytest.mark.parametrize("how", ["friends only", "blocked"])
def test_a_hidden_profile_hides_its_journal(owner, stranger, film, how):
    record(owner, film, private=False)
    browser = signed_in(stranger)
    assert secrets_seen(browser) == SECRETS
    block(owner, stranger) if how == "blocked" else set_visibility(owner, "friends")
    assert secrets_seen(browser) == ()


def test_a_shared_entry_does_not_give_away_a_private_rating_or_review(owner, friend, film):
    viewing = log_viewing(owner, film, Log(date(2019, 7, 7), stars=0.5, as_rating=True))
    browser = signed_in(friend)
    assert 'class="given"' in browser.get("/people/owner/diary/").text
    rate(owner, film, 0.5, private=True)
    before = everything_seen(browser)
    assert not any('class="given"' in page for page in before.values())
    write_review(owner, film, text="Secret review", private=True, viewing=viewing)
    assert differences(before, everything_seen(browser)) == set()


def test_a_shared_review_does_not_give_away_its_private_entry(owner, friend, film):
    viewing = log_viewing(owner, film, Log(date(2019, 7, 7), stars=0.5, private=True))
    review = write_review(owner, film, text="For all.", viewing=viewing)
    page = signed_in(friend).get(review.get_absolute_url()).text
    assert [part in page for part in ("For all.", "2019", 'class="given"')] == [True, False, False]


def test_a_list_names_only_the_editors_whom_the_reader_may_see(owner, friend, stranger):
    film_list = lists.create_list(owner, name="Ours")
    lists.add_editor(owner, film_list, friend)
    set_visibility(friend, "friends")
    browser = signed_in(stranger)
    assert "/people/friend/" not in browser.get(film_list.get_absolute_url()).text
    follow(friend, stranger)
    assert "/people/friend/" in browser.get(film_list.get_absolute_url()).text


def test_addresses_do_not_count_upwards():
    addresses = [Scrambled().to_url(pk) for pk in range(1, 200)]
    assert [Scrambled().to_python(address) for address in addresses] == list(range(1, 200))
    assert len({address[:6] for address in addresses} | {address[6:] for address in addresses}) > 390
