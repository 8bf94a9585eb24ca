import re

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from filmtrust.catalogue.merging import merge_films
from filmtrust.core.errors import RefusedError
from filmtrust.films.browsing import Wish
from filmtrust.lookups.models import FilmData, Listing
from filmtrust.nights import services, voting
from filmtrust.nights.choosing import merits, verdict_on
from filmtrust.nights.drawing import draw_up
from filmtrust.nights.models import Verdict
from filmtrust.ratings.diary.services import mark_seen
from filmtrust.ratings.lists.services import add_to_watchlist
from filmtrust.ratings.services import rate
from filmtrust.trust.services import follow
from tests.club import new_film, new_member, signed_in, work
from tests.site.nights.party import draw, look, night_of, titles, url


def test_the_least_pleased_decides_then_the_mean_and_a_watchlist_adds_a_fifth_of_a_star():
    stars = np.array([[5.0, 3.52, 3.48, 3.4], [3.4, 3.6, 4.5, 3.4]])
    assert np.argsort(-merits(stars, np.zeros(4))).tolist() == [2, 1, 0, 3]
    assert merits(stars, np.array([0, 0, 0, 1])).argmax() == 3
    assert merits(stars, np.array([0, 1, 3, 9])) - merits(stars, np.zeros(4)) == pytest.approx([0, 0.2, 0.6, 0.6])
    assert [verdict_on(film) for film in stars.T[:2]] == [Verdict.FINE, Verdict.GOOD]


def test_a_film_that_both_like_beats_one_that_averages_more(owner, friend):
    for title, mine, theirs in (("Divisive", 5, 2.5), ("Agreeable", 3.5, 3.5), ("Dire", 1, 5)):
        film = new_film(title)
        rate(owner, film, mine)
        rate(friend, film, theirs)
    work()
    night = night_of(owner, friend)
    assert titles(night) == []
    services.set_filters(owner, night, Wish(), allows_rewatches=True)
    assert titles(night) == ["Agreeable", "Divisive", "Dire"]
    assert look(owner, night).options[0].reasons == ["Everyone should enjoy it", "Seen before by you and friend"]


def test_a_series_is_spread_out_and_watchlists_come_first(owner, friend, stranger):
    films = [new_film(title) for title in ("Rocky", "Rocky II", "Heat", "Wanted", "Seen")]
    add_to_watchlist(stranger, films[3])
    mark_seen(friend, films[4])
    night = night_of(owner, friend, stranger)
    assert titles(night) == ["Wanted", "Rocky", "Heat", "Rocky II"]
    assert look(owner, night).options[0].reasons[1] == "Watchlisted by stranger"
    assert look(friend, night).options[0].reasons[1] == "Watchlisted by another guest"


def test_a_new_wish_reaches_an_open_shortlist_by_itself(owner, friend, film):
    night, wanted = night_of(owner, friend), new_film("Wanted")
    assert not look(owner, night).is_working
    add_to_watchlist(friend, wanted)
    assert look(owner, night).is_working
    draw()
    assert look(owner, night).options[0].film == wanted


def test_filters_keep_a_film_only_while_it_has_votes(owner, friend, film, browser):
    new_film("Old", 1955)
    night = night_of(owner, friend)
    voting.vote(friend, night, film)
    browser.post(url("night_filters", night), {"decade": "1950", "genre": "nonsense"})
    assert titles(night) == ["Harbour Lights", "Old"]
    assert "kept for its votes" in look(owner, night).options[0].reasons[-1]
    assert "1950s · New to everyone" in signed_in(friend).get(url("night", night)).text
    voting.withdraw(friend, night, film)
    draw()
    assert [option.film.title for option in look(owner, night).options] == ["Old"]


def test_a_streaming_service_is_a_filter(owner, friend, film, browser):
    FilmData.objects.create(tmdb_on=True)
    listing = Listing.objects.create(film=new_film("Streamed"), tmdb_id=1, region="US")
    listing.offers.create(kind="flatrate", provider_id=8, provider="Reelbox")
    night = night_of(owner, friend)
    browser.post(url("night_filters", night), {"service": "8"})
    assert titles(night) == ["Streamed"]
    assert "Reelbox · New to everyone" in signed_in(friend).get(url("night", night)).text


def test_a_vote_cast_while_the_job_runs_keeps_its_film(owner, friend, film):
    night = night_of(owner, friend)
    services.set_filters(owner, night, Wish(decade=1950), allows_rewatches=False)
    save = draw_up(night.pk)
    voting.vote(friend, night, film)
    save()
    assert [option.voters for option in look(owner, night).options] == [["friend"]]


def test_a_veto_is_unsigned_and_can_be_undone(owner, friend, film):
    night = night_of(owner, friend)
    voting.vote(owner, night, film)
    voting.veto(friend, night, film)
    assert (look(owner, night).options, look(owner, night).ruled_out) == ([], [(film, False)])
    for refused in (voting.vote, voting.settle):
        with pytest.raises(RefusedError, match="no longer on the shortlist"):
            refused(owner, night, film)
    assert titles(night) == []
    voting.withdraw(friend, night, film)
    assert look(friend, night).options[0].voters == ["The Owner"]


def test_a_tie_is_made_plain_and_a_merge_keeps_votes(owner, friend, film, browser):
    twin = new_film("Other")
    night = night_of(owner, friend)
    for member, choice in ((owner, film), (owner, film), (friend, twin)):
        voting.vote(member, night, choice)
    assert "A tie" in browser.get(url("night", night)).text
    merge_films({twin.pk: film.pk})
    assert [(option.film, len(option.voters)) for option in look(owner, night).leaders] == [(film, 2)]


def test_the_board_is_sent_only_when_it_has_changed(owner, friend, film, browser):
    night = night_of(owner, friend)
    query = re.search(r'id="board" hx-get="(\S+)"', browser.get(url("night", night)).text)[1].replace("&amp;", "&")
    board = url("night", night) + query
    assert browser.htmx(board).status_code == 204
    signed_in(friend).htmx(url("night_film", night, film.pk), {"do": "vote"})
    assert "In the lead" in browser.htmx(board).text
    voting.settle(owner, night, film)
    assert browser.htmx(board)["HX-Refresh"] == "true"


def test_every_page_makes_the_same_queries_with_more_in_it(owner, friend, film, browser):
    night, settled = night_of(owner, friend), night_of(owner, friend)
    invited = services.create_night(friend, name="Theirs", invitees=[owner])
    voting.settle(owner, settled, film)
    paths = ["/nights/", "/nights/new/", url("night_guests", night), url("edit_night", night)]
    paths += [url("night", each) for each in (night, settled, invited)]

    def grow(numbers):
        for n in numbers:
            member, wanted, unwanted = new_member(f"member{n}"), new_film(f"Wanted{n}"), new_film(f"Unwanted{n}")
            follow(owner, new_member(f"other{n}"))
            add_to_watchlist(member, wanted)
            add_to_watchlist(member, unwanted)
            night_of(member, owner)
            for each in (night, settled, invited):
                follow(each.host, member)
                services.invite(each.host, each, [member])
                services.accept(member, each)
            draw()
            voting.vote(member, night, wanted)
            voting.veto(member, night, unwanted)
        titles(night)
        counts = []
        for path in paths:
            with CaptureQueriesContext(connection) as queries:
                assert browser.get(path).status_code == 200, path
            counts.append((path, len(queries)))
        return counts

    work()
    assert grow(range(1)) == grow(range(1, 3))
