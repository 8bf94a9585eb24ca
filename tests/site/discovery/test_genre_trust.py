import re

import pytest

from filmtrust.accounts.models import Member
from filmtrust.community.camps import FILM_BUFFS
from filmtrust.community.genre_levels import add_genre_levels
from filmtrust.community.simulation import add_simulation, remove_simulation
from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Source
from filmtrust.films.browsing import Wish
from filmtrust.films.models import Film
from filmtrust.jobs.models import Job, Kind
from filmtrust.recommendations import selectors
from filmtrust.recommendations.genres import levels_for_film
from filmtrust.trust import services
from filmtrust.trust.models import GenreLevel, Link
from filmtrust.trust.selectors import genre_levels_for
from tests.club import predict, signed_in
from tests.privacy.sight import differences, everything_seen
from tests.site.discovery.conftest import film_in

CONTROL = "/people/friend/trust/genres/"


def test_it_changes_predictions_and_reasons_in_that_genre_alone(club, owner, friend, stranger):
    Film.objects.update(source=Source.objects.create(kind=Source.Kind.TMDB))  # they have no tags, but do have genres
    services.set_level(owner, friend, 9)
    horror, comedy = predict(owner, club["Fright"]), predict(owner, club["Giggle"])
    assert str(horror.reasons[0]) == "friend gave it 5★ and stranger 2.5★."
    services.set_genre_level(owner, stranger, "Horror", 10)
    after = predict(owner, club["Fright"])
    assert after.stars < horror.stars - 0.3
    assert sum(after.parts.values()) == pytest.approx(after.stars)
    assert str(after.reasons[0]) == "stranger gave it 2.5★ and friend 5★."
    assert predict(owner, club["Giggle"]) == comedy
    assert after in selectors.picks(owner, 1, 5).predictions
    assert after in selectors.picks(owner, 1, 5, Wish("Horror")).predictions
    assert selectors.predicted_stars(owner, [after.film.pk]) == {after.film.pk: after.stars}
    services.set_genre_level(owner, friend, "Horror", -1)
    assert str(predict(owner, club["Fright"]).reasons[0]) == "stranger gave it 2.5★."


def test_nobody_else_can_tell_and_no_page_of_mine_shows_it(club, owner, friend, stranger, browser):
    watcher = signed_in(friend)
    before, links = everything_seen(watcher), list(Link.objects.values())
    services.set_genre_level(owner, friend, "Horror", -1)
    services.set_genre_level(owner, stranger, "Comedy", 10)
    assert list(Job.objects.values_list("kind", "subject")) == [(Kind.REFRESH, owner.pk)]
    assert list(Link.objects.values()) == links
    assert not differences(before, everything_seen(watcher))
    assert "<b>Horror" not in watcher.get("/people/owner/trust/genres/").text


def test_several_genres_average_for_the_order_of_reviews(owner, friend):
    services.set_genre_level(owner, friend, "Horror", 9)
    services.set_genre_level(owner, friend, "Comedy", 2)
    films = film_in("Both", "Horror", "Comedy", "War"), film_in("Neither", "War")
    assert [levels_for_film(owner, film) for film in films] == [{friend.pk: 5.5}, {}]


def test_levels_rest_while_a_friend_is_distrusted_and_go_with_the_follow(owner, friend, stranger):
    services.set_genre_level(owner, friend, "Horror", 9)
    services.set_level(owner, friend, -1)
    assert genre_levels_for(owner, friend) == {}
    for other in (friend, stranger):
        with pytest.raises(RefusedError, match="whom you follow"):
            services.set_genre_level(owner, other, "War", 9)
    services.clear_level(owner, friend)
    assert genre_levels_for(owner, friend) == {"Horror": 9}
    services.set_level(owner, friend, -1)
    services.unfollow(owner, friend)
    assert not GenreLevel.objects.exists()


def test_the_control(owner, friend, browser):
    assert CONTROL in browser.get("/friends/").text
    browser.post(CONTROL + "set/", {"genre": "Horror", "level": "9"})
    fragment = browser.htmx(CONTROL + "set/", {"genre": "Film Noir", "level": "3"}).text
    assert re.findall(r'-([a-z-]+)-(\d+)" aria-pressed="true"', fragment) == [("film-noir", "3"), ("horror", "9")]
    for bad in ({"genre": "", "level": "9"}, {"genre": "War", "level": "11"}, {"genre": "\0", "level": "x"}):
        assert browser.htmx(CONTROL + "set/", bad).status_code == 400
    browser.htmx(CONTROL + "set/", {"genre": "Horror", "clear": ""})
    assert genre_levels_for(owner, friend) == {"Film Noir": 3}
    assert browser.get(CONTROL).status_code == 200
    services.block(friend, owner)
    assert [browser.get(f"/people/{name}/trust/genres/").status_code for name in ("friend", "owner")] == [404, 404]


def test_the_simulation_gives_levels_to_the_demo_account_and_admins_and_takes_them_away(boss):
    add_simulation()
    source = Source.objects.get(kind=Source.Kind.SIMULATION)
    ids = list(Member.objects.filter(source=source).order_by("pk").values_list("pk", flat=True))
    GenreLevel.objects.all().delete()
    add_genre_levels(source, ids)
    assert {boss.pk, ids[FILM_BUFFS[0]]} < set(GenreLevel.objects.values_list("link__truster", flat=True))
    remove_simulation()
    assert not GenreLevel.objects.exists()


def test_the_api(friend, browser):
    path = "/api/v1/trust/friend/"
    reply = browser.put_json(path, {"genre": "Horror", "level": 9}).json()
    assert (reply["level"], reply["genres"]) == (6, {"Horror": 9})
    assert browser.put_json(path, {"genre": "Nope", "level": 9}).status_code == 400
    assert [browser.delete(f"{path}?genre={genre}").status_code for genre in ("", "Horror")] == [400, 204]
    assert browser.get(path).json() == reply | {"genres": {}}
