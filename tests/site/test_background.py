from datetime import timedelta

import numpy as np
import pytest
from django.db import transaction
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.models import Source
from filmtrust.films.models import Film, Genre
from filmtrust.jobs.models import Job
from filmtrust.ratings.models import Rating
from filmtrust.ratings.services import rate
from filmtrust.recommendations import stored
from filmtrust.recommendations.background import current_background, remove_background, set_background
from filmtrust.recommendations.models import Build
from filmtrust.recommendations.selectors import picks, predicted_stars, predictions, well_known_films
from filmtrust.trust.services import set_level
from tests.club import change_site, new_film, new_member, picked, predict, work
from tests.site.test_recommendations import reasons, run_all_but_the_build


def load(*rows, name="Public"):
    """Each row is a film, its stars, and how many raters gave them."""
    ratings = [(rater, film.pk, stars) for film, stars, count in rows for rater in range(count)]
    set_background(name, *map(np.array, zip(*ratings, strict=True)))


@pytest.fixture
def films(site):
    """A flop and a hit, which only the background has rated."""
    flop, hit = new_film("Flop", None), new_film("Hit", None)
    load((flop, 1, 30), (hit, 5, 37))
    return flop, hit


def test_the_first_member_gets_explained_picks(owner, films):
    flop, hit = films
    assert picked(owner) == [hit, flop]
    assert [reasons(pick) for pick in picks(owner, 1, 9).predictions] == [
        ["Public raters think highly of it."],
        ["Public raters think little of it."],
    ]
    assert well_known_films(1, 9).items == [hit, flop]


def test_a_member_with_no_network_is_not_told_what_it_says(owner, browser, film):
    twin = new_film("Twin", None)
    load((film, 5, 9), (twin, 5, 9), (new_film("Other"), 1, 9))
    rate(owner, twin, 5)
    assert reasons(predict(owner, film)) == [
        "Its fans also like Twin (you gave it 5★).",
        "Public raters think highly of it.",
    ]
    assert "Your network says" not in browser.get("/").text + browser.get(film.get_absolute_url()).text


@pytest.mark.parametrize("model", ["blend", "trustwalker", "baseline"])
def test_the_background_is_in_no_count_or_average(owner, stranger, browser, films, model):
    change_site(prediction_model=model)
    hit = films[1]
    assert predict(owner, hit).stars > 4
    assert "No shared ratings yet" in browser.get(hit.get_absolute_url()).text
    rate(stranger, hit, 1)
    rate(new_member("third"), hit, 2)
    prediction = predict(owner, hit)
    assert reasons(prediction)[0].endswith("Its average here is 1.5★, from 2 people.")
    assert (prediction.raters, Member.objects.count(), Rating.objects.count()) == (0, 3, 2)


def test_three_trusted_friends_outvote_the_background(owner, films):
    for name in "abc":
        set_level(owner, friend := new_member(name), 9)
        rate(friend, films[1], 1)
    assert predict(owner, films[1]).stars <= 2.5


def test_a_merged_films_ratings_pass_to_the_film_it_became(owner, films):
    Film.objects.filter(pk=films[1].pk).update(merged_into=(kept := new_film("Kept", None)))
    assert picked(owner) == [kept, films[0]]


def test_a_background_is_replaced_whole_and_can_be_removed(owner, films, django_capture_on_commit_callbacks):
    first = current_background()
    assert (first.name, first.rater_count, first.rating_count) == ("Public", 37, 67)
    with django_capture_on_commit_callbacks(execute=True):
        load((films[0], 1, 2), (films[0], 4, 2), name="Other")
    assert not stored.storage().exists(first.file)
    assert current_background().rating_count == 2
    assert picked(owner) == [films[0]]
    assert reasons(predict(owner, films[0])) == ["It has few ratings in the Other data set."]
    remove_background()
    assert (current_background(), picked(owner)) == (None, [])


def test_a_load_that_is_rolled_back_leaves_the_old_background(owner, films):
    with transaction.atomic():
        load((films[0], 5, 9), name="Other")
        transaction.set_rollback(True)
    assert (current_background().name, picked(owner)[0]) == ("Public", films[1])


def test_a_lost_file_does_not_stop_builds(owner, films):
    stored.storage().delete(current_background().file)
    assert (current_background(), picked(owner)) == (None, [])


def test_a_costly_build_waits_and_picks_do_not(owner, films):
    work()
    Build.objects.update(seconds=13)
    rate(owner, films[1], 4)
    run_all_but_the_build()
    assert timedelta(minutes=4) < Job.objects.get().due_at - timezone.now() <= timedelta(minutes=5)
    assert [pick.film for pick in picks(owner, 1, 9).predictions] == [films[0]]
    Build.objects.update(built_at=timezone.now() - timedelta(minutes=5))
    rate(owner, films[1], 5)
    run_all_but_the_build()
    assert Job.objects.claimable().exists()


@pytest.fixture
def fan(owner):
    """Loves Ann's films, westerns and the 1950s, and nothing else."""
    western = Genre.objects.create(name="Western")
    for n in range(3):
        rate(owner, new_film(f"Ann {n}", None, director="Ann, Cy"), 5)
        rate(owner, new_film(f"Old {n}", 1950 + n), 5)
        (film := new_film(f"West {n}", None)).genres.add(western)
        rate(owner, film, 5)
    for n in range(9):
        rate(owner, new_film(f"Dull {n}", None), 1)
    work()
    return owner


@pytest.mark.parametrize(
    ("facts", "genres", "words"),
    [
        ({"year": None, "director": "Ann"}, [], "3 other films by Ann"),
        ({"year": None}, ["Western"], "3 other Western films"),
        ({"year": 1959}, [], "3 other films from the 1950s"),
    ],
)
def test_a_film_added_after_the_build_is_predicted_from_its_tags(fan, facts, genres, words):
    film, plain = new_film("New", **facts), new_film("Plain", 2020, director="Bob")
    film.genres.set(Genre.objects.filter(name__in=genres))
    tagged, untagged = predictions(fan, [film.pk, plain.pk]).predictions
    assert tagged.stars > untagged.stars + 0.1
    assert predicted_stars(fan, [film.pk]) == {film.pk: tagged.stars}
    assert reasons(tagged) == [
        f"You average 5★ for {words}, and 3★ overall.",
        "Nobody else has rated it, so this goes by films of its kind and how you usually rate.",
    ]
    assert reasons(untagged) == ["Nobody else has rated it, so this goes by how you usually rate."]


def test_a_film_from_tmdb_gives_the_model_no_tags(fan):
    film = new_film("Theirs", 1955, director="Ann", source=Source.objects.create(kind=Source.Kind.TMDB))
    plain = new_film("Plain", None)
    assert len(set(predicted_stars(fan, [film.pk, plain.pk]).values())) == 1
