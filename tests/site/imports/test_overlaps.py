"""Several imports of the same films, undone, matched again and merged in odd orders."""

from itertools import permutations

import pytest

from filmtrust.catalogue.merging import merge_films
from filmtrust.films.models import Film
from filmtrust.imports import selectors, services, steps
from filmtrust.imports.models import Outcome
from filmtrust.ratings.models import FilmList
from filmtrust.ratings.services import delete_review, write_review
from filmtrust.social.services import add_comment, like
from tests.club import new_film
from tests.site.imports.files import IMDB, LETTERBOXD, RATINGS, everything, imported, rating_file, stars, undone, worked


@pytest.mark.parametrize("step", [1, 1000])
def test_undoing_an_import_leaves_what_a_later_one_holds_too(owner, film, monkeypatch, step):
    monkeypatch.setattr(steps, "ITEMS_PER_STEP", step)
    empty = everything(owner)
    first = imported(owner, LETTERBOXD, sharing="everything")
    whole = everything(owner)
    second = imported(owner, LETTERBOXD, sharing="everything")
    undone(first)
    assert everything(owner) == whole
    assert selectors.tally(second).effects["added"] == 4
    assert not FilmList.objects.filter(source=None).exists()  # which would put it in feeds
    undone(second)
    assert (everything(owner), Film.objects.count()) == (empty, 1)


def test_undoing_an_import_does_not_bring_back_what_the_member_deleted(owner, film):
    first, _ = (imported(owner, LETTERBOXD) for _ in range(2))
    delete_review(owner, film.reviews.get())
    undone(first)
    assert (film.reviews.count(), film.ratings.get().stars) == (0, 4.5)


def test_a_doubt_stays_one_when_the_file_is_matched_or_imported_again(owner, film):
    file = rating_file(5, "2020-01-01") + "2021-01-01,Harbour Lights: The Making Of,2000,b,1\n"
    services.match_again(job := imported(owner, file))
    for again in (worked(job), imported(owner, file)):
        assert (selectors.tally(again).items["review"], stars(owner)) == (1, {"Harbour Lights": 5})


@pytest.mark.parametrize(
    ("file", "outcomes"),
    [
        (IMDB + "".join(f"tt000001{n},{n},,Harbour Lights,,movie,7,95,2000,,1,,\n" for n in (2, 8)), ["review"] * 2),
        (RATINGS + ",Harbour Lights,1999,a,1\n,Harbour Lights,2001,b,5\n", ["review"] * 2),
        (RATINGS + ",The Harbour Lights,2000,a,1\n,Harbour Lights,2000,b,5\n", ["review", "matched"]),
    ],
)
def test_two_films_of_a_file_never_become_one(owner, film, file, outcomes):
    assert list(imported(owner, file).items.order_by("pk").values_list("outcome", flat=True)) == outcomes


@pytest.mark.parametrize("is_another", [True, False])
def test_a_review_keeps_its_address_likes_and_comments_when_its_film_is_chosen(owner, friend, film, is_another):
    job = imported(owner, LETTERBOXD, sharing="everything")
    like(friend, review := film.reviews.get())
    add_comment(friend, review, "Agreed")
    chosen = new_film("Port Lights") if is_another else film
    services.settle(job.items.get(film=film), Outcome.MATCHED, chosen)
    assert (chosen.reviews.get(viewing__film=chosen), review.likes.count(), review.comments.count()) == (review, 1, 1)
    assert (chosen.viewings.count(), film.viewings.count()) == (2, 0 if is_another else 2)


@pytest.mark.parametrize("outcome", [Outcome.MATCHED, Outcome.CREATED, Outcome.SKIPPED])
@pytest.mark.parametrize("which", [0, 1])
def test_a_wrong_match_is_mended_in_every_import_that_has_it(owner, film, outcome, which):
    jobs = [imported(owner, LETTERBOXD) for _ in range(2)]
    right = new_film("Port Lights") if outcome == Outcome.MATCHED else None
    services.settle(jobs[which].items.get(film=film), outcome, right)
    undone(jobs[which])
    assert not film.ratings.exists()
    assert not film.viewings.exists()
    assert owner.ratings.filter(stars=4.5).count() == (outcome != Outcome.SKIPPED)


@pytest.mark.parametrize("order", list(permutations(range(2))))
def test_imported_ratings_that_a_merge_joins_stay_imported(owner, film, order):
    jobs = [imported(owner, rating_file(2, "2010-01-01")), imported(owner, rating_file(4, "2020-01-01", "Hafen"))]
    merge_films({jobs[1].items.get().film_id: film.pk})
    assert film.ratings.get().source == jobs[1].source  # with none, it would be in feeds
    undone(jobs[order[0]])
    assert stars(owner) == {"Harbour Lights": (2, 4)[order[1]]}
    undone(jobs[order[1]])
    assert (stars(owner), owner.viewings.count()) == ({}, 0)


def test_a_review_that_was_edited_here_is_not_imported_again(owner):
    imported(owner, LETTERBOXD)
    write_review(owner, salt := Film.objects.get(title="The Salt Road"), text="Too dry by half.")
    imported(owner, LETTERBOXD)
    assert [review.text for review in salt.reviews.all()] == ["Too dry by half."]
