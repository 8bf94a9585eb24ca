from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import run_next
from filmtrust.ratings.models import Viewing
from filmtrust.ratings.services import rate, unrate, write_review
from filmtrust.recommendations import spread, stored
from filmtrust.recommendations.models import Build, Change
from filmtrust.recommendations.reasons import Tag, explain
from filmtrust.recommendations.reviews import reviews_by_trust
from filmtrust.recommendations.selectors import picks, predicted_stars, predictions
from filmtrust.recommendations.services import request_build
from filmtrust.trust.services import follow, set_level
from recommender.serving.forecast import FORECAST
from tests.club import change_site, new_film, new_member, picked, predict, set_visibility, work


@pytest.fixture
def walking(site):
    change_site(prediction_model="trustwalker")


def run_all_but_the_build():
    while run_next(Job.objects.exclude(kind=Kind.BUILD)):
        pass


def reasons(prediction):
    return [str(reason) for reason in prediction.reasons]


def test_trusting_one_friend_more_moves_the_prediction_towards_them(walking, owner, friend, stranger, film):
    rate(friend, film, 5)
    rate(stranger, film, 1)
    follow(owner, stranger)
    assert predict(owner, film).stars == 3
    set_level(owner, friend, 10)
    assert predict(owner, film).stars == 3.5
    assert reasons(predict(owner, film)) == ["friend gave it 5★ and stranger 1★."]
    set_level(owner, stranger, -1)
    assert (predict(owner, film).stars, reasons(predict(owner, film))) == (5, ["friend gave it 5★."])


def test_distrust_reaches_someone_further_out(walking, owner, friend, stranger, film):
    follow(friend, stranger)
    rate(stranger, film, 1)
    assert reasons(predict(owner, film)) == ["One person in your wider network gave it 1★."]
    set_level(owner, stranger, -1)
    assert predict(owner, film).confidence is None


def test_with_no_walk_it_falls_back_on_the_baseline(walking, owner, stranger, film):
    rate(stranger, film, 5)
    rate(stranger, new_film("Other"), 2)
    prediction = predict(owner, film)
    assert (prediction.stars, prediction.confidence) == (3.75, None)
    assert reasons(prediction) == ["Your network has nothing to say about it yet. Only one other member has rated it."]


def test_a_reason_names_my_own_similar_film(owner, stranger, film):
    twin = new_film("Twin")
    for one, stars in ((film, 5), (twin, 5), (new_film("Other"), 1)):
        rate(stranger, one, stars)
    rate(owner, twin, 4.5)
    assert reasons(predict(owner, film)) == ["Its fans also like Twin (you gave it 4.5★)."]


def test_a_change_reaches_the_member_and_then_their_followers_without_a_build(walking, owner, friend, film):
    work()
    rate(friend, film, 4)
    assert (picks(friend, 1, 9).is_fresh, picks(owner, 1, 9).is_fresh) == (False, True)
    run_next(Job.objects.all())
    assert list(Job.objects.filter(kind=Kind.REFRESH).order_by("priority").values_list("subject", flat=True)) == [
        friend.pk,
        owner.pk,
    ]
    run_all_but_the_build()
    assert [(pick.film, pick.stars) for pick in picks(owner, 1, 9).predictions] == [(film, 4)]
    unrate(friend, film)
    run_all_but_the_build()
    assert picks(owner, 1, 9).predictions == []


def test_picks_leave_out_what_i_rated_or_logged(owner, friend, film):
    logged, rated = new_film("Logged"), new_film("Rated")
    for one in (film, logged, rated):
        rate(friend, one, 4)
    Viewing.objects.create(member=owner, film=logged)
    rate(owner, rated, 3, private=True)
    assert picked(owner) == [film]


def test_a_film_shows_the_same_number_everywhere(owner, friend, stranger):
    films = [new_film(f"Film {n}") for n in range(8)]
    follow(friend, stranger)
    for n, film in enumerate(films):
        rate(friend if n % 3 else owner, film, 1 + n / 2)
        rate(stranger, film, 5 - n * 3 % 4)
    work()
    listed = {pick.film.pk: pick.stars for pick in picks(owner, 1, 9).predictions}
    assert len(listed) == 5
    assert predicted_stars(owner, list(listed)) == listed
    assert {pk: predictions(owner, [pk]).predictions[0].stars for pk in listed} == listed


def test_a_build_absorbs_changes_and_old_snapshots_go(owner, friend, film):
    for stars in (3, 4):
        rate(friend, film, stars)
        work()
    assert stored.keys() == {Build.objects.get().key}
    assert not Change.objects.exists()


def test_a_larger_site_waits_for_more_changes_before_a_build(owner, friend, film, monkeypatch):
    work()
    Build.objects.update(member_count=1000)
    rate(friend, film, 4)
    run_all_but_the_build()
    assert Job.objects.get().due_at > timezone.now() + timedelta(minutes=3)
    monkeypatch.setattr(spread, "SMALL_SITE", 1)
    monkeypatch.setattr(spread, "ENOUGH_CHANGED", 0.001)
    rate(owner, film, 4)
    run_all_but_the_build()
    assert Job.objects.claimable().get().kind == Kind.BUILD


def test_a_lost_snapshot_is_built_again(walking, owner, friend, film):
    rate(friend, film, 4)
    work()
    stored.delete(Build.objects.get().key)
    assert not predictions(owner, [film.pk]).is_fresh
    run_next(Job.objects.all())
    assert Job.objects.filter(kind=Kind.BUILD).exists()
    Job.objects.update(attempts=0)  # the refresh that found it out is tried again
    assert predict(owner, film).stars == 4


def test_reviews_are_ordered_by_stated_then_inferred_trust(owner, stranger, film):
    close, lukewarm, further, foe = map(new_member, ["close", "lukewarm", "further", "foe"])
    for other, level in ((close, 10), (lukewarm, 2), (foe, -1)):
        set_level(owner, other, level)
    set_level(close, further, 9)
    for author in (owner, close, further, lukewarm, stranger, foe):
        write_review(author, film, text="Seen it.")
    request_build()
    work()
    pages = [reviews_by_trust(owner, film, number, size=4) for number in (1, 2)]
    assert [item.review.member for page in pages for item in page.items] == [
        owner,
        close,
        further,
        lukewarm,
        stranger,
        foe,
    ]
    assert [page.has_next for page in pages] == [True, False]


@pytest.mark.parametrize(("friends", "label"), [(1, "A guess"), (2, "Fairly sure"), (5, "Confident")])
def test_agreement_alone_does_not_make_us_sure(walking, owner, film, friends, label):
    for n in range(friends):
        follow(owner, other := new_member(f"friend{n}"))
        rate(other, film, 5)
    prediction = predict(owner, film)
    assert (prediction.confidence, prediction.sureness.label, prediction.raters) == (1, label, friends)


def test_strangers_alone_do_not_make_us_confident(walking, owner, friend, film):
    for n in range(30):
        follow(friend, other := new_member(f"other{n}"))
        rate(other, film, 5)
    prediction = predict(owner, film)
    assert (prediction.confidence, prediction.raters, prediction.sureness.label) == (1, 30, "Fairly sure")


@pytest.mark.parametrize(
    ("stars", "average", "is_said"),
    [(4.5, 3.5, False), (4.5, 4, True), (3.6, 4.5, True), (1.5, 2.8, False), (2, 2, True)],
)
def test_films_of_a_kind_are_a_reason_only_if_they_explain_much_of_the_prediction(stars, average, is_said):
    forecast = np.zeros(1, FORECAST)[0]
    forecast["stars"], forecast["kin"] = stars, (1, 151, average)
    said = map(str, explain(forecast, [], [], Tag("decade", "1990s", usual=3.2), ""))
    assert (f"You average {average}★ for 151 other films from the 1990s, and 3.2★ overall." in said) == is_said


def test_hiding_a_profile_does_not_wait_for_more_changes(owner, friend, stranger, film):
    follow(friend, stranger)
    rate(stranger, film, 1)
    assert predict(owner, film).raters == 1
    Build.objects.update(member_count=1000)
    set_visibility(stranger, "friends")
    while run_next(Job.objects.all()):
        pass
    assert predictions(owner, [film.pk]).predictions[0].raters == 0
