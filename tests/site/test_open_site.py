"""A club of six opens its doors, and fakes walk in."""

import pytest

from filmtrust.accounts.models import Member
from filmtrust.accounts.services import invite
from filmtrust.catalogue.merging import merge_films
from filmtrust.community.membership import admit, delete_member, set_many_suspended, set_suspended
from filmtrust.imports.services import start_import, undo
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import finish
from filmtrust.ratings import averages
from filmtrust.ratings.averages import film_histogram
from filmtrust.ratings.models import Tally
from filmtrust.ratings.seen import films_seen
from filmtrust.ratings.services import rate, unrate, write_review
from filmtrust.recommendations.reviews import reviews_by_trust
from filmtrust.recommendations.selectors import well_known_films
from filmtrust.recommendations.vouching import find_strangers
from filmtrust.social.selectors import thread
from filmtrust.social.services import like
from filmtrust.stats.averages import rough_averages
from filmtrust.trust.services import follow, set_level
from tests.club import change_site, predict, set_visibility, signed_in
from tests.open_club import joined, push, screened
from tests.site.imports.files import rating_file


def test_a_closed_clubs_average_is_the_plain_mean_at_once(club):
    change_site(open_to_join=False)
    admit(guest := Member(username="guest"), invite(club.members[0]))
    rate(guest, club.flops[0], 5)
    histogram = film_histogram(club.flops[0])
    assert (histogram.average, histogram.total, histogram.is_weighted) == ((5 * 1.5 + 5) / 6, 6, False)


@pytest.mark.parametrize("model", ["blend", "trustwalker", "baseline"])
def test_predictions_hold_before_and_after_a_build_though_a_friend_is_fooled(club, model, monkeypatch):
    change_site(prediction_model=model)
    reader, fooled, loner = club.members[0], club.members[1], club.members[5]
    follow(reader, fooled)
    fooled.ratings.filter(film__in=club.flops).delete()
    before = [predict(member, club.flops[0]).stars for member in (reader, loner)]
    fakes = push(club, 8)
    follow(fooled, fakes[0])
    rate(reader, club.hits[0], reader.ratings.get(film=club.hits[0]).stars, private=True)
    with monkeypatch.context() as patch:
        patch.setattr("filmtrust.recommendations.spread.enqueue", lambda *_, **__: None)
        assert predict(reader, club.flops[0]).stars == pytest.approx(before[0], abs=0.25)
    set_visibility(loner, "public")
    assert [predict(member, club.flops[0]).stars for member in (reader, loner)] == pytest.approx(before, abs=0.25)


def test_following_an_unvouched_newcomer_hears_all_their_ratings(club):
    change_site(prediction_model="trustwalker")
    [newcomer], reader = push(club, 1), club.members[5]
    follow(reader, newcomer)
    assert predict(reader, club.flops[0]).friends_stars == 5


def test_every_public_average_holds_and_says_so(club):
    flop, reader = club.flops[0], club.members[0]
    browser = signed_in(reader)
    assert "weighted average" not in browser.get(flop.get_absolute_url()).text
    push(club, 12)
    ratings = browser.get(f"/api/v1/films/{flop.pk}/").json()["ratings"]
    assert (ratings["average"], ratings["total"], ratings["weighted"]) == (pytest.approx(1.7), 17, True)
    assert (ratings["counts"]["1.5"], ratings["counts"]["5"]) == (5, 1)
    assert "weighted average" in browser.get(flop.get_absolute_url()).text
    page, _ = films_seen(reader, reader, 1, 9, rough_averages, order="average", reverse=True)
    assert page.items[0].average == pytest.approx(1.7)
    assert predict(club.members[5], flop).average == 1.7
    assert set(well_known_films(1, 3).items) == set(club.hits)


def test_an_honest_newcomer_counts_in_full(club):
    rate(joined("newcomer"), club.flops[0], 2.5)
    histogram = film_histogram(club.flops[0])
    assert (histogram.average, histogram.is_weighted) == (pytest.approx(10 / 6), False)
    assert "from 6 people" in " ".join(map(str, predict(club.members[5], club.flops[0]).reasons))


def test_fakes_reviews_and_likes_come_last_for_members_and_visitors(club, visitor):
    change_site(open_to_visitors=True)
    critic, fan, fake = club.members[0], club.members[1], joined("fake")
    reviews = [write_review(member, club.flops[0], text=f"By {member}.") for member in (critic, fake)]
    for member in (critic, fan, fake):
        set_visibility(member, "public")
    for member in (fan, fake):
        like(member, reviews[0])

    def order(viewer):
        return [item.review for item in reviews_by_trust(viewer, club.flops[0], 1, 9).items]

    assert order(fan) == reviews == order(fake)[::-1]
    assert [reviews_by_trust(fan, club.flops[0], page, 1).items[0].review for page in (1, 2)] == reviews
    page = visitor.get(club.flops[0].get_absolute_url()).text
    assert page.index(f"By {critic}.") < page.index("By fake.")
    assert thread(critic, reviews[0], 1).likers == [fan, fake]


def test_who_is_vouched_for(club):
    one, two = club.members[:2]
    guest, followed, half = joined("guest", by=one), joined("followed"), joined("half")
    for member, other in ((one, followed), (two, followed), (one, half)):
        set_level(member, other, 1)
    assert find_strangers() == {half.pk}
    screened()
    assert set(Member.objects.filter(is_vouched=False)) == {half}
    change_site(open_to_join=False)
    accomplice = joined("accomplice", by=half)
    set_suspended(one, True)
    assert find_strangers() == {guest.pk, followed.pk, half.pk, accomplice.pk}
    change_site(vouch_after_days=0)
    assert find_strangers() == set()


def test_until_three_of_the_vouched_have_shared_a_rating_everyone_counts(club):
    newcomer = joined("newcomer")
    assert find_strangers() == {newcomer.pk}
    for member in club.members[2:]:
        member.ratings.update(private=True)
    assert find_strangers() == set()


def test_a_crowded_film_is_one_query_and_keeps_up(club, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr("filmtrust.screening.job.CROWDED", 6)
    hit = club.hits[0]
    screened()
    assert Tally.objects.count() == len(club.hits)
    rate(club.members[0], hit, 1)
    rate(club.members[1], hit, 2, private=True)
    unrate(club.members[2], hit)
    rate(joined("fake"), hit, 0.5)
    with django_assert_num_queries(1):
        tallied = film_histogram(hit)
    averages.recount([])
    assert (tallied, tallied.total, Tally.objects.count()) == (film_histogram(hit), 5, 0)


def test_a_crowded_films_average_is_current_after_every_change_with_no_build(club, monkeypatch):
    monkeypatch.setattr("filmtrust.screening.job.CROWDED", 5)
    film, (first, second, third, *_, last) = club.flops[0], club.members
    screened()

    def shown():
        finish(Job.objects.filter(kind=Kind.IMPORT))
        histogram = film_histogram(film)
        return histogram.total, histogram.average

    job = start_import(last, rating_file(4.5, "2020-01-01", film.title).encode(), "ratings.csv", preview=False)
    assert shown() == (6, 2)
    set_suspended(first, True)
    assert shown() == (5, 2.1)
    set_many_suspended([first.pk, second.pk], True)
    assert shown() == (4, 2.25)
    delete_member(third)
    assert shown() == (3, 2.5)
    undo(job)
    assert shown() == (2, 1.5)
    set_suspended(first, False)
    assert (shown(), Tally.objects.filter(film=film.pk).exists()) == ((3, 1.5), True)
    merge_films({club.hits[0].pk: film.pk})
    assert shown() == (4, 4)
