from itertools import pairwise

import pytest

from filmtrust.accounts.models import Member
from filmtrust.community.datasets import load_dataset
from filmtrust.films.models import Film
from filmtrust.ratings.services import rate
from filmtrust.recommendations.predictions import rounded_parts
from filmtrust.recommendations.selectors import predicted_stars
from filmtrust.trust.services import follow, set_level
from tests.club import change_site, new_film, new_member, picked, predict, signed_in, work
from tests.recommender.communities import community, dataset


def loaded(ratings, trust=()):
    """Loads rows as a data set, and gives look-ups for its members and films."""
    load_dataset(
        dataset(
            [(str(member), str(film), stars) for member, film, stars in ratings],
            [(str(a), str(b), 1) for a, b in trust],
        )
    )
    return lambda name: Member.objects.get(username=f"member-{name}"), lambda name: Film.objects.get(
        title=f"Item {name}"
    )


def test_three_trusted_friends_outvote_two_hundred_strangers(owner):
    ratings = [(n, "hit", 4 + n % 2) for n in range(200)] + [(n, f"other{n % 7}", 3) for n in range(200)]
    member, film = loaded(
        [*ratings, *((name, "hit", 1) for name in "abc")], [(name, n) for name in "abc" for n in range(9)]
    )
    assert predict(owner, film("hit")).stars > 4
    for name in "abc":
        set_level(owner, member(name), 9)
    prediction = predict(owner, film("hit"))
    assert prediction.stars <= 2.5
    assert prediction.parts["friends"] < -2
    assert sum(prediction.parts.values()) == pytest.approx(prediction.stars)


def test_each_level_moves_the_prediction_towards_the_friend(owner, friend, stranger, film):
    follow(friend, stranger)
    rate(stranger, film, 5)
    rate(new_member("third"), film, 5)
    rate(friend, film, 1.5)
    stars = []
    for level in (-1, *range(1, 11)):
        set_level(owner, friend, level)
        stars.append(predict(owner, film).stars)
    assert all(before >= after >= 1.5 for before, after in pairwise(stars))
    assert stars[0] - stars[-1] > 1


def test_a_data_sets_link_is_only_evidence_and_a_level_adds_to_its_pull(site):
    member, film = loaded([("pal", "f", 1), *((n, "f", 5) for n in range(9))], [("me", "pal")])
    evidence = predict(member("me"), film("f"))
    assert -1 < evidence.parts["friends"] < 0
    set_level(member("me"), member("pal"), 6)
    assert predict(member("me"), film("f")).stars < evidence.stars
    set_level(member("me"), member("pal"), 10)
    assert predict(member("me"), film("f")).stars < evidence.stars - 1


@pytest.mark.parametrize("is_open", [False, True])
def test_accounts_that_nobody_vouches_for_barely_move_a_film(site, is_open):
    change_site(open_to_join=is_open)
    ratings, _ = community(1, members=12, films=10, rated=0.7)
    member, film = loaded([*ratings, *((n, "flop", 1) for n in range(1, 6))], [(n, (n + 1) % 12) for n in range(12)])
    before = predict(member(0), film("flop")).stars
    fakes = [Member.objects.create(username=f"fake{n}") for n in range(30)]
    for fake, other in pairwise([*fakes, fakes[0]]):
        follow(fake, other)
        follow(fake, member(0))
        rate(fake, film("flop"), 5)
    assert predict(member(0), film("flop")).stars == pytest.approx(before, abs=0.25)


def test_a_member_can_go_by_their_network_alone(owner, friend, stranger, film, browser):
    rate(friend, film, 4)
    rate(stranger, unheard_of := new_film("Unheard of"), 5)
    rate(stranger, film, 1)
    assert set(picked(owner)) == {film, unheard_of}
    browser.post("/picks/basis/", {"basis": "network"})
    assert browser.get("/api/v1/recommendations/").json()["fresh"] is False
    assert picked(owner) == [film]
    assert predicted_stars(owner, [film.pk]) == {film.pk: 4}
    assert predict(friend, unheard_of).parts
    browser.post("/picks/basis/", {"basis": "everything"})
    assert predict(owner, film).stars < 3.5


@pytest.mark.parametrize(("model", "stars"), [("trustwalker", 4), ("baseline", 2.5)])
def test_the_admin_chooses_the_model(owner, friend, stranger, boss, film, model, stars):
    rate(friend, film, 4)
    rate(stranger, film, 1)
    assert predict(owner, film).parts
    signed_in(boss).post("/admin/core/site/1/change/", {"prediction_model": model})
    prediction = predict(owner, film)
    assert (prediction.stars, prediction.network_stars, prediction.parts) == (stars, 4, {})


def test_the_films_page_draws_the_parts_beside_what_the_network_says(friend, film, browser):
    rate(friend, film, 4)
    work()
    page = browser.get(film.get_absolute_url()).text
    assert all(words in page for words in ("How you rate", "Further out", "Likely", "Your network says"))


def test_no_number_is_shown_until_there_is_a_rating(owner, film, browser):
    predict(owner, film)
    assert "Predictions start with the first ratings" in browser.get(film.get_absolute_url()).text
    assert "for you" not in browser.get("/films/").text


def test_rounded_parts_add_up_to_the_rounded_total():
    parts = {"a": 3.44, "b": 0.13, "c": 0.12, "d": 0.0}
    assert rounded_parts(parts, 3.69, digits=1) == {"a": 3.5, "b": 0.1, "c": 0.1, "d": 0}
