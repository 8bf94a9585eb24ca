"""A shortlist is seen by others, and a host can probe it. So the stars behind it are compared too, exactly."""

import numpy as np
import pytest

from filmtrust.accounts.services import base_picks_on_network
from filmtrust.films.browsing import Wish
from filmtrust.films.models import Genre
from filmtrust.nights.models import Night
from filmtrust.nights.services import accept, create_night, set_filters
from filmtrust.nights.tastes import Tastes
from filmtrust.ratings.diary.services import Log, log_viewing
from filmtrust.ratings.lists.services import add_to_watchlist, set_watchlist_private
from filmtrust.ratings.services import rate
from filmtrust.recommendations.models import Change
from filmtrust.recommendations.selectors import predicted_stars
from filmtrust.recommendations.services import dismiss
from filmtrust.trust.services import block, follow, set_genre_level, set_level
from tests.club import new_member, set_visibility, signed_in, work
from tests.site.nights.party import night_of, pages_seen


def stars_for(party, films):
    return Tastes(party).stars(np.array([film.pk for film in films])).tolist()


def test_no_secret_of_a_guests_changes_what_the_host_sees(owner, friend, stranger, network):
    fan, sceptic, films = network
    Genre.objects.get_or_create(name="Drama")[0].films.set(films)
    rate(stranger, films[1], 5)
    follow(fan, stranger)
    set_watchlist_private(owner, True)
    night, ids = night_of(friend, owner), [film.pk for film in films]

    def seen():
        work()
        probes = []
        for allows_rewatches in (False, True):
            set_filters(friend, night, Wish(), allows_rewatches=allows_rewatches)
            probes += pages_seen(friend, night)
        return probes, stars_for([friend, owner], films)

    before, own_before = seen(), predicted_stars(owner, ids)
    assert "Film 3" in before[0][1]
    set_level(owner, fan, 10)
    set_level(owner, sceptic, 4)
    set_level(owner, friend, 7)
    set_level(owner, stranger, -1)
    set_genre_level(owner, fan, "Drama", 1)
    base_picks_on_network(owner, True)
    rate(owner, films[1], 0.5, private=True)
    log_viewing(owner, films[2], Log(private=True))
    add_to_watchlist(owner, films[3])
    dismiss(owner, films[3])
    assert seen() == before
    assert predicted_stars(owner, ids) != own_before
    assert pages_seen(owner, night)[1].count("You have seen it privately") == 2

    rate(owner, films[1], 0.5, private=False)
    after = seen()
    assert after[0] != before[0]
    assert after[1] != before[1]


@pytest.mark.parametrize("hide", [lambda critic, guest: set_visibility(critic, "friends"), block])
def test_a_rating_is_heard_only_if_every_guest_may_see_it(owner, friend, film, hide):
    """With no build, there are no site-wide averages for the rating to reach them by."""
    critic = new_member("critic")
    follow(owner, critic)
    follow(critic, owner)
    hide(critic, friend)
    alone, together = stars_for([owner], [film]), stars_for([owner, friend], [film])
    rate(critic, film, 5)
    Change.objects.create(member=critic)
    assert stars_for([owner], [film]) != alone
    assert stars_for([owner, friend], [film]) == together


def test_the_chosen_film_is_for_those_who_have_accepted(owner, friend, film):
    night = create_night(owner, name="Friday", invitees=[friend])
    Night.objects.update(film=film)
    assert "Harbour" not in signed_in(friend).get("/nights/").text
    accept(friend, night)
    assert "Harbour" in signed_in(friend).get("/nights/").text
