import pytest
from django.utils import timezone

from filmtrust.affinity.comparison import compare, loved_and_unseen, rated_by_both
from filmtrust.affinity.levels import suggested_level
from filmtrust.affinity.pairs import pairs_with
from filmtrust.affinity.records import standing_of
from filmtrust.films.models import Genre
from filmtrust.ratings.models import Viewing
from filmtrust.trust.selectors import own_levels
from filmtrust.trust.services import set_level
from tests.club import new_member
from tests.site.affinity.conftest import OPPOSITE, TASTE, give, words


def pairs(member, other):
    return pairs_with(member, [other.pk])[other.pk]


def level(member, other):
    return suggested_level(member, other, pairs(member, other))


def test_a_worked_comparison(owner, friend, films):
    give(owner, films, [5, 4.5, 3, 2, 1, 4, 3])
    give(friend, films, [5, 2, 3.5, 4, 1, 4])
    Genre.objects.create(name="Odd").films.set(films[1:6:2])
    Genre.objects.create(name="Even").films.set(films[0:7:2])
    Genre.objects.create(name="Rare").films.set(films[:2])
    found = compare(pairs(owner, friend))
    assert (found.overall.films, found.overall.close, found.overall.gap) == (6, 4, pytest.approx(5 / 6))
    assert (found.favourites.films, found.favourites.shared) == (2, 1)
    assert [one.film for one in found.least_favourites.examples] == [films[4], films[3]]
    assert (found.largest_disagreement.film, found.largest_disagreement.gap) == (films[1], 2.5)
    assert [(name, one.close, one.films) for name, one in found.genres.items()] == [("Even", 3, 3), ("Odd", 1, 3)]
    second = rated_by_both(pairs(owner, friend), 2, 2)
    assert ([one.film for one in second.items], second.has_next) == ([films[2], films[0]], True)


def test_what_they_love_leaves_out_what_i_have_rated_or_seen(owner, friend, films):
    give(friend, films, [5, 5, 4, 4.5, 3.5])
    give(owner, films, [1])
    Viewing.objects.create(member=owner, film=films[1], private=True)
    assert list(loved_and_unseen(owner, friend, 9).items()) == [(films[3].pk, 4.5), (films[2].pk, 4)]
    owner.dismissals.create(film=films[3])
    assert list(loved_and_unseen(owner, friend, 9)) == [films[2].pk]


def test_the_papers_example_prefers_the_friend_who_shares_my_extremes(owner, friend, stranger, films):
    give(owner, films, [5, 1, 4, 4, 3, 4, 2, 3, 2, 4])
    give(friend, films, [1, 5, 4, 4, 3, 4, 2, 3, 2, 4])
    give(stranger, films, [5, 1, 2, 5, 4, 2, 4, 5, 3, 3])
    # The second is 1.4 - (2.1 × 1.2 + 0.6 × 2 + 0.3 × 0) / 4.5 = 0.57.
    assert (level(owner, friend), level(owner, stranger)) == (2, 6)


def test_a_suggestion_needs_ten_films_and_is_accepted_in_one_tap(owner, stranger, films, browser):
    give(owner, films, TASTE)
    give(stranger, films, TASTE[:9])
    assert "You have 9 so far" in words(browser.get("/people/stranger/together/"))
    give(stranger, films[9:], TASTE[9:])
    assert 'id="accept-level" name="level" value="10"' in browser.get("/people/stranger/together/").text
    browser.htmx("/people/stranger/trust/", {"level": "10"})
    assert own_levels(owner) == {stranger.pk: 10}
    assert "Set to 10" in words(browser.htmx("/people/stranger/together/advice/"))


def test_a_suggestion_follows_my_usual_level_but_not_the_one_it_would_replace(owner, friend, films):
    others = [new_member(f"other{n}") for n in range(3)]
    give(owner, films, TASTE, rated_at=timezone.now())
    for member in (friend, *others):
        give(member, films, OPPOSITE, rated_at=timezone.now())  # after mine, so they have no track record
    assert level(owner, friend) == 1
    for other in others:
        set_level(owner, other, 7)
    set_level(owner, friend, 1)
    assert level(owner, friend) == 7


@pytest.mark.parametrize(("theirs", "usual", "suggested"), [(OPPOSITE, 7, 4), (TASTE, 2, 8), (TASTE[:10], 2, 5)])
def test_a_suggestion_never_contradicts_the_track_record(owner, friend, films, theirs, usual, suggested):
    give(owner, films, TASTE)
    give(friend, films, theirs)
    for n in range(3):
        give(other := new_member(f"other{n}"), films, theirs)
        set_level(owner, other, usual)
    assert level(owner, friend) == suggested
    set_level(owner, friend, suggested)
    assert standing_of(owner, friend, pairs(owner, friend)).nudge is None


def test_a_heavy_page_sends_its_frame_first(owner, friend, films, browser, monkeypatch):
    monkeypatch.setattr("filmtrust.pages.affinity.parts.MANY_RATINGS", 5)
    monkeypatch.setattr("filmtrust.pages.affinity.parts.MANY_FRIENDS", 0)
    give(owner, films, TASTE)
    give(friend, films, TASTE)
    for path, proof in (
        ("/people/friend/together/", "agree on 30"),
        ("/friends/record/", "30 films"),
        ("/friends/network/", "1 friend"),
        ("/friends/suggested/", "Nobody to suggest"),
    ):
        assert proof not in words(browser.get(path))
        assert proof in words(browser.htmx(path))
        assert proof in words(browser.get(path + "?whole=1"))


def test_odd_addresses(friend, browser, visitor):
    assert "No films in common yet" in words(browser.get("/people/friend/together/films/?sort=x&page=-1"))
    assert browser.get("/people/owner/together/").url == "/friends/record/"
    assert "There are no more" in words(browser.get("/friends/network/?page=9"))
    assert visitor.get("/people/friend/together/").status_code == 302
    assert browser.htmx("/people/friend/nudge/", {"advice": "x"}).status_code == 400
    assert browser.htmx("/people/friend/suggestion/", {}).status_code == 400
    assert browser.htmx("/people/owner/suggestion/", {"answer": "dismiss"}).status_code == 400
