from datetime import UTC, date, datetime, timedelta
from itertools import permutations

import pytest
from django.utils import timezone

from filmtrust.catalogue.loading import load_catalogue
from filmtrust.catalogue.merging import merge_films
from filmtrust.core.errors import RefusedError
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film
from filmtrust.films.recording import create_films
from filmtrust.imports import selectors, services, steps
from filmtrust.imports.history import Scale
from filmtrust.imports.models import Import, Outcome, Sharing, Status, Upload
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import run_next
from filmtrust.jobs.services import enqueue
from filmtrust.ratings.lists.services import add_to_list
from filmtrust.ratings.models import FilmList, Rating, Review, Viewing
from filmtrust.ratings.services import rate
from tests.club import new_film, predict
from tests.site.catalogue import files as catalogues
from tests.site.imports.files import (
    DIARY,
    IMDB,
    LETTERBOXD,
    RATINGS,
    REVIEWS,
    everything,
    imported,
    rating_file,
    stars,
    undone,
    worked,
)


def test_a_whole_history_arrives_and_every_row_is_accounted_for(owner, friend, film):
    job = imported(owner, LETTERBOXD)
    assert stars(owner) == {"Harbour Lights": 4.5, "The Salt Road": 2}
    assert film.ratings.get().rated_at.date() == date(2021, 3, 4)
    assert list(
        film.viewings.order_by("pk").values_list("watched_on", "stars", "is_rewatch", "tags", "review__text")
    ) == [
        (date(2015, 6, 7), 3, False, [], None),
        (date(2021, 3, 3), 4.5, True, ["cinema", "with Sam"], "*Better* now."),
    ]
    assert Viewing.objects.get(film__title="Only Seen").watched_on is None
    assert Review.objects.get(viewing=None).film.title == "The Salt Road"
    lists = {
        one.is_watchlist: [*one.items.order_by("position").values_list("film__title", "note")]
        for one in owner.filmlists.all()
    }
    assert lists == {True: [("Still To See", "")], False: [("The Salt Road", "Barely"), ("Harbour Lights", "")]}
    tally = selectors.tally(job)
    assert tally.items == {"matched": 1, "created": 3, "error": 1, "review": 0, "skipped": 0}
    assert tally.total_rows == 11
    assert "eleven" in job.items.get(outcome="error").reason
    assert not Upload.objects.exists()
    assert "The Owner gave it 4.5★" in str(predict(friend, film).reasons[0])


@pytest.mark.parametrize(
    ("choices", "hidden"),
    [
        ({}, [False, True, True, True]),
        ({"sharing": Sharing.EVERYTHING}, [False] * 4),
        ({"sharing": "nothing"}, [True] * 4),
    ],
)
def test_only_ratings_are_shared_unless_the_member_says_otherwise(owner, choices, hidden):
    imported(owner, LETTERBOXD, **choices)
    found = [set(model.objects.values_list("private", flat=True)) for model in (Rating, Viewing, Review, FilmList)]
    assert found == [{value} for value in hidden]


def test_an_import_never_makes_anything_less_private(owner, film):
    Rating.objects.create(member=owner, film=film, stars=1, private=True, rated_at=datetime(2001, 1, 1, tzinfo=UTC))
    watchlist = FilmList.objects.create(member=owner, is_watchlist=True)
    imported(owner, LETTERBOXD)
    watchlist.refresh_from_db()
    assert (film.ratings.get().stars, film.ratings.get().private, watchlist.private) == (4.5, True, True)


def test_importing_twice_changes_nothing_and_nor_does_undoing_the_second(owner, film):
    imported(owner, LETTERBOXD)
    before, films = everything(owner), Film.objects.count()
    again = imported(owner, LETTERBOXD)
    assert selectors.tally(again).effects == {"added": 0, "unchanged": 4, "kept": 0}
    assert (everything(owner), Film.objects.count()) == (before, films)
    undone(again)
    assert (everything(owner), Film.objects.count()) == (before, films)


def test_two_viewings_in_a_day_stay_two(owner):
    diary = DIARY + "".join(f"2020-01-01,Loop,1990,https://boxd.it/{n},3,,,2020-01-01\n" for n in "xy")
    for _ in range(2):
        imported(owner, diary)
        assert owner.viewings.count() == 2


def test_an_older_or_undated_file_never_overwrites_unless_asked(owner, film):
    imported(owner, rating_file(4, "2015-01-01"))
    imported(owner, rating_file(4, "2024-01-01"))
    imported(owner, rating_file(2, "2020-01-01"))
    imported(owner, rating_file(1, "2024-01-01"))
    undated = imported(owner, "Title,Year,Rating\nHarbour Lights,2000,3\nOther,1999,4.5\n")
    assert stars(owner) == {"Harbour Lights": 4, "Other": 4.5}
    assert owner.ratings.get(film__title="Other").rated_at is None
    assert selectors.tally(undated).effects["kept"] == 1
    services.use_files_ratings(undated)
    undated = worked(undated)
    assert stars(owner)["Harbour Lights"] == 3
    undone(undated)
    assert stars(owner) == {"Harbour Lights": 4}


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_imports_can_be_undone_in_any_order(owner, film, order):
    typed = Rating.objects.create(member=owner, film=film, stars=0.5, rated_at=datetime(2001, 1, 1, tzinfo=UTC))
    standing = {n: imported(owner, rating_file(n + 1, f"201{n}-01-01")) for n in range(3)}
    for number in order:
        undone(standing.pop(number))
        assert film.ratings.get().stars == max(standing, default=-0.5) + 1
    assert film.ratings.values_list("rated_at", "source", "replaced").get() == (typed.rated_at, None, None)


def test_undo_leaves_no_trace_but_keeps_what_the_member_did_since(owner, friend, film):
    before = everything(owner)
    assert undone(imported(owner, LETTERBOXD)).status == Status.UNDONE
    assert (everything(owner), Film.objects.count()) == (before, 1)

    job = imported(owner, LETTERBOXD)
    rate(owner, film, 1)
    rate(friend, Film.objects.get(title="Only Seen"), 3)
    add_to_list(owner, owner.filmlists.get(name="Ports"), new_film("Added By Hand"))
    imported(owner, REVIEWS + "2015-06-08,Harbour Lights,2000,https://boxd.it/e1,3,,Later words.,,2015-06-07\n")
    undone(job)
    assert stars(owner) == {"Harbour Lights": 1}
    assert [item.film.title for item in owner.filmlists.get().items.all()] == ["Added By Hand"]
    assert list(owner.viewings.values_list("review__text", flat=True)) == ["Later words."]
    assert {one.title for one in Film.objects.all()} == {"Harbour Lights", "Only Seen", "Added By Hand"}


def test_cancelling_halfway_takes_out_what_was_written(owner, monkeypatch):
    monkeypatch.setattr(steps, "ITEMS_PER_STEP", 2)
    job = imported(owner, RATINGS + "".join(f"2020-01-01,Film {n},1990,u{n},3\n" for n in range(7)), preview=True)
    assert (job.status, Film.objects.count()) == (Status.PREVIEW, 0)
    services.confirm(job)
    for _ in range(2):
        run_next(Job.objects.filter(kind=Kind.IMPORT))
    assert selectors.tally(job).imported == owner.ratings.count() == 4
    undone(job)
    assert (owner.ratings.count(), Film.objects.count()) == (0, 0)


def test_a_doubt_is_settled_once_and_can_be_changed_later(owner):
    early, late = Film.objects.in_bulk(create_films([Facts("Heat", 1972), Facts("Heat", 1995)], None)).values()
    sheet = "Title,Rating,Watched\nHeat,4.5,2020-02-20\n"
    job = imported(owner, sheet)
    item = job.items.get()
    assert (item.outcome, set(item.candidates), stars(owner)) == (Outcome.REVIEW, {early.pk, late.pk}, {})
    services.settle(item, Outcome.MATCHED, early)
    services.settle(item, Outcome.MATCHED, late)
    assert [owner.ratings.get().film, owner.viewings.get().film] == [late, late]
    assert imported(owner, sheet).items.values_list("film", "effect").get() == (late.pk, "unchanged")
    services.settle(item, Outcome.CREATED)
    assert owner.ratings.get().film not in (early, late)
    services.settle(item, Outcome.SKIPPED)
    assert (stars(owner), Film.objects.count()) == ({}, 2)


def test_doubts_can_be_matched_again_or_accepted_together(owner, film):
    job = imported(owner, rating_file(4, "2020-01-01", year=2002) + "2020-01-01,Harbour Lights,1998,b,1\n")
    assert selectors.tally(job).items["review"] == 2
    remake = new_film("Harbour Lights", 2002)
    services.match_again(job)
    job = worked(job)
    assert owner.ratings.get().film == remake
    services.accept_likeliest(job)
    worked(job)
    assert dict(owner.ratings.values_list("film", "stars")) == {remake.pk: 4, film.pk: 1}


def test_namesakes_in_one_file_are_never_taken_for_one_film(owner, stranger):
    twins = RATINGS + "2020-01-01,Mist,2001,https://boxd.it/x,1\n2020-01-01,Mist,2001,https://boxd.it/y,5\n"
    for _ in range(2):
        imported(owner, twins)
        assert sorted(owner.ratings.values_list("stars", flat=True)) == [1, 5]
    assert selectors.tally(imported(stranger, twins)).items["review"] == 2


def test_created_films_are_merged_when_the_catalogue_gains_them(owner, tmp_path):
    by_title = imported(owner, rating_file(2, "2020-01-01", "Salt Road", 1995))
    imported(owner, IMDB + "tt0000012,9,2020-01-01,Luci del porto,,Film,7,95,2000,,1,,A. Director\n")
    load_catalogue(catalogues.saved(tmp_path, catalogues.IMDB))
    assert stars(owner) == {"The Salt Road": 2, "Harbour Lights": 4.5}
    undone(by_title)
    assert stars(owner) == {"Harbour Lights": 4.5}
    assert Film.objects.filter(imdb_id="tt0000011", merged_into=None).exists()


def test_series_are_skipped_and_a_matched_film_gains_its_id(owner, film):
    rows = "tt0000012,9,2020-01-01,Harbour Lights,,movie,7,95,2000,,1,,\n"
    rows += "tt0000022,2,2020-01-01,Harbour Lights,,tvEpisode,7,9,2000,,1,,\n"
    job = imported(owner, IMDB + rows)
    reports = [line.report() for line in selectors.lines(job, job.items.order_by("pk"))]
    assert [(one["outcome"], one["imdb_id"]) for one in reports] == [("matched", "tt0000012"), ("skipped", None)]
    assert film.ratings.get().stars == 4.5


def test_the_member_can_correct_a_guessed_scale(owner):
    job = imported(owner, "Title,Score\nOne,2\nTwo,5\n", preview=True)
    assert selectors.conversion(job, job.scale) == [(2, 2, 2, 1), (5, 5, 5, 1)]
    with pytest.raises(RefusedError, match="a score of 5, outside 0 to 4"):
        services.confirm(job, scale=Scale(0, 4))
    services.confirm(job, scale=Scale(1, 10))
    worked(job)
    assert stars(owner) == {"One": 1, "Two": 2.5}


def test_ambiguous_dates_are_asked_about(owner):
    job = imported(owner, "Title,Rating,Watched\nOne,3,01/02/2020\n", preview=True)
    assert job.status == Status.ASKING
    services.answer_dates(job, day_first=True)
    services.confirm(worked(job))
    worked(job)
    assert owner.viewings.get().watched_on == date(2020, 2, 1)


def test_a_file_is_not_kept_after_a_refusal_or_a_week_of_waiting(owner):
    assert imported(owner, b"\x89PNG\r\n\x1a\n\0\0").status == Status.FAILED
    job = imported(owner, "Title,Rating,Watched\nOne,3,01/02/2020\n", preview=True)
    assert Upload.objects.get().of == job
    Import.objects.update(created_at=timezone.now() - timedelta(days=8))
    enqueue(Kind.IMPORT, [job.pk])
    assert (worked(job).status, Upload.objects.count()) == (Status.CANCELLED, 0)


def test_a_film_over_a_limit_fails_alone(owner, monkeypatch):
    monkeypatch.setattr("filmtrust.ratings.models.MOST_VIEWINGS", 1)
    rows = (f"2020-01-01,{title},1990,{day},3,,,2020-01-0{day}\n" for day, title in enumerate(["A", "A", "B"], 1))
    assert "more than 1 viewings" in imported(owner, DIARY + "".join(rows)).items.get(outcome="error").reason
    assert owner.viewings.get().film.title == "B"


def test_a_typed_rating_survives_a_merge_and_then_an_undo(owner, film):
    Rating.objects.create(member=owner, film=film, stars=4, rated_at=datetime(2001, 1, 1, tzinfo=UTC))
    job = imported(owner, rating_file(4, "2020-01-01", "Hafenlichter"))
    merge_films({job.items.get().film_id: film.pk})
    undone(job)
    assert stars(owner) == {"Harbour Lights": 4}
