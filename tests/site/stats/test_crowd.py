import numpy as np
import pytest

from filmtrust.ratings.models import Rating
from filmtrust.recommendations import snapshots, stored
from filmtrust.recommendations.background import set_background
from filmtrust.stats.crowd import Gap
from filmtrust.stats.selectors import statistics
from tests.site.stats.conftest import many_films, publish_build, rated


def gaps(pairs):
    return [(watched.id, gap) for watched, gap in pairs]


def test_a_worked_example(owner, crowd):
    horrors, dramas = many_films(5, "Horror"), many_films(5, "Drama")
    for rater, stars in zip(crowd, (2, 3, 3, 3, 4), strict=True):
        rated(rater, horrors + dramas, stars)
    rated(owner, horrors, 5)
    rated(owner, dramas[:1], 1)
    rated(owner, dramas[1:], 3)
    publish_build()

    found = statistics(owner, owner).crowd
    assert gaps(found.loved_more) == [(film.pk, Gap(5, 3, 5)) for film in horrors]
    assert gaps(found.loved_less) == [(dramas[0].pk, Gap(1, 3, 5))]
    assert [(name, gap.difference) for name, gap in found.genres] == [("Horror", 2), ("Drama", -0.4)]
    assert found.own_spread[1::2] == [0.1, 0, 0.4, 0, 0.5]
    assert found.crowd_spread[1::2] == pytest.approx([0, 0.2, 0.6, 0.2, 0])
    verdict = found.verdict
    # Two of the five others are 1.25 stars from the average of the remaining four.
    assert (verdict.distance, verdict.usual_distance, verdict.agreement) == pytest.approx((1.2, 0.5, 0.4))
    assert (verdict.overall, verdict.generosity, verdict.independence) == (
        Gap(3.8, 3, 10),
        "Very generous",
        "A contrarian",
    )


def test_the_members_own_rating_is_left_out_even_if_it_has_changed_since_the_build(owner, crowd, film):
    for rater in crowd:
        rated(rater, [film], 3)
    rated(owner, [film], 1)
    publish_build()
    Rating.objects.filter(member=owner).update(stars=5, private=True)
    assert gaps(statistics(owner, owner).crowd.loved_more) == [(film.pk, Gap(5, 3, 5))]
    publish_build()
    assert gaps(statistics(owner, owner).crowd.loved_more) == [(film.pk, Gap(5, 3, 5))]


def test_four_others_are_no_crowd_whatever_the_background_and_private_ratings(owner, crowd, film):
    for rater in (owner, *crowd):
        rated(rater, [film], 3, private=rater == crowd[0])
    set_background("Others", np.arange(20), np.full(20, film.pk), np.full(20, 4.0))
    publish_build()
    assert statistics(owner, owner).crowd is None


def test_a_lost_snapshot_costs_only_the_crowd(owner, browser, film):
    rated(owner, [film], 3)
    publish_build()
    stored.delete(snapshots.current_build().key)
    assert "The comparison starts once" in browser.get("/people/owner/statistics/").text
