"""A short, seeded run of benchmarks/fuzz.py, and a case for each kind of fault that it has found."""

import gzip
import json
import subprocess
import sys
import zipfile

import html5lib
import pytest

from filmtrust.catalogue.sources import files as catalogue_files
from filmtrust.catalogue.sources import open_catalogue
from filmtrust.core.errors import RefusedError
from filmtrust.imports.bounds import hold_to_limits
from filmtrust.ratings.markup import to_html, to_plain_line
from recommender import InputError
from recommender.anonymity.folder import check_folder
from recommender.files import read_ratings
from tests.fuzzing.mutations import zipped
from tests.fuzzing.replies import TMDB
from tests.fuzzing.samples import CATALOGUES, OWN
from tests.fuzzing.targets import TARGETS
from tests.fuzzing.trials import accepts, follows, save, spoilt
from tests.site.readers.making import errors, read, scores

HANG_SECONDS = 20
MOVIELENS, _, IMDB = CATALOGUES[:3]


@pytest.mark.parametrize("name", TARGETS)
def test_a_spoilt_file_gives_a_result_or_a_clear_refusal(site, name):
    target = TARGETS[name]
    inputs = [spoilt(target, seed) for seed in range(3 if name == "Workbooks" else 20)]
    accepted = [files for files in inputs if accepts(target.read, files, HANG_SECONDS)]
    for files in accepted[:1] if target.follow else ():
        follows(target, files, HANG_SECONDS)


def own_export(path, value):
    export = node = json.loads(json.dumps(OWN))
    *parents, last = (int(key) if key.isdecimal() else key for key in path.split("."))
    for key in parents:
        node = node[key]
    node[last] = value
    return json.dumps(export)


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("rating.at", "0001-01-01T00:00:00+23:59", "cannot be read"),
        ("places.0.at", "9999-12-31T23:59:59-23:59", "in the future"),
        ("viewings.0.on", "9999-12-31", "in the future"),
        ("places.0.position", 2**30 - 1, "place in a list"),
        ("viewings.0.review.text", "x" * 20_001, "longer than 20,000"),
        ("viewings.0.tags", ["x" * 101], "100 characters"),
    ],
    ids=range(6),
)
def test_an_impossible_value_in_our_own_export_fails_its_film_alone(path, value, reason):
    ((where, error),) = errors(read(own_export(f"films.0.{path}", value))).items()
    assert where == "film 1"
    assert reason in error


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("lists.0.at", "0001-01-01T00:00:00+23:59", "The list 'Ports'"),
        ("lists.0.name", " ", "from 1 to 200 characters"),
        ("people", OWN["people"] * 20_001, "20,000 people"),
        ("people.0.genre_levels", dict.fromkeys(range(999), 3), "genre levels"),
    ],
    ids=range(4),
)
def test_an_impossible_list_or_crowd_in_our_own_export_is_refused(path, value, reason):
    with pytest.raises(RefusedError, match=reason):
        read(own_export(path, value))


def test_reviews_count_towards_the_viewings_that_they_become(monkeypatch):
    monkeypatch.setattr("filmtrust.ratings.models.MOST_VIEWINGS", 1)
    hold_to_limits(history := read("Title,Rating,Review\nTen,3,One\nTen,3,Two\nTen,3,Three\n"))
    assert "more than 1 viewings" in history.records[0].error


def test_html_that_is_slow_to_convert_fails_its_row_or_is_text():
    history = read(f"Title,Rating,Review\nTen,3,<ol>{'<li>' * 1001}\nLéa,3,<b>So</b> {'<a ' * 1001}\n")
    assert "more than 1,000 HTML tags" in errors(history)["line 2"]
    assert history.records[1].reviews[0].text.startswith("**So** <a <a")


def test_a_time_zone_that_cannot_be_stored_fails_its_row():
    history = read("Title,Rating,Date rated\nTen,3,2020-01-01T00:00:00+23:59:59\nLéa,3,2020-01-01T00:00:00+05:30\n")
    assert list(errors(history)) == ["line 2"]


def test_a_year_with_a_thousands_mark_is_not_taken_for_stars():
    history = read('Harbour Lights,"2,000",4\nTen,"1,988",3\n')
    assert scores(history) == {"Harbour Lights": 4, "Ten": 3}
    assert [record.film.year for record in history.records] == [2000, 1988]


@pytest.mark.parametrize(
    "form", ["*a " * 200 + "{}" + " a*" * 200, "[{}](https://films.invalid/" + "a" * 1000 + ")"], ids=["nested", "link"]
)
def test_more_spoilers_do_not_multiply_the_markup_around_them(form):
    few, many = (form.format("||secret|| b " * count) for count in (20, 200))
    assert len(to_html(many)) < 2 * len(to_html(few))
    assert "secret" not in to_plain_line(many)
    html5lib.HTMLParser(strict=True).parseFragment(to_html(many))


def catalogue(folder, files):
    save(files, folder)
    return open_catalogue(next(folder.glob("*.zip"), folder), lambda *_: None)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (MOVIELENS | {"movies.csv": gzip.compress(MOVIELENS["movies.csv"] + b"\n" * 2**20)}, "limit of 1 MB, unpacked"),
        (MOVIELENS | {"ratings.csv": b"userId,movieId,rating\n" + b"1" * 2**21}, "line 2, is over the limit"),
        ({"a.zip": zipped(MOVIELENS, zipfile.ZIP_LZMA).replace(b"]\0\0\x80\0\0", b"]\0\0\x80\0\1")}, "no catalogue"),
    ],
    ids=range(3),
)
def test_an_endless_or_damaged_catalogue_is_refused(tmp_path, monkeypatch, files, reason):
    monkeypatch.setattr(catalogue_files, "LARGEST_SMALL_TABLE", 2**20)
    with pytest.raises(RefusedError, match=reason):
        catalogue(tmp_path, files)


def test_endless_votes_are_dropped(tmp_path):
    files = IMDB | {"title.ratings.tsv.gz": b"tconst\tnumVotes\ntt0000011\t" + b"9" * 400}
    assert {facts.popularity for _, facts in catalogue(tmp_path, files).films()} == {0}


def test_an_endless_or_blank_title_is_a_faulty_row(tmp_path):
    movies = b"1::Ten (1988)::\n2::A" + b" (a)" * 400 + b"::\n3::\0::\n"
    loaded = catalogue(tmp_path, {"movies.dat": movies})
    assert (loaded.count, loaded.faults) == (1, 2)


def test_ids_of_ratings_may_be_written_as_floats(tmp_path):
    files = MOVIELENS | {"ratings.csv": b"userId,movieId,rating\n10.0,2.0,4.5\n"}
    assert catalogue(tmp_path, files).ratings.tolist() == [(10, 2, 4.5)]


@pytest.mark.parametrize("value", ["1e308", "9" * 30])
def test_a_rating_that_would_overflow_a_model_is_refused(tmp_path, value):
    (tmp_path / "ratings").write_text(f"1 1 3\n1 2 {value}\n")
    with pytest.raises(InputError, match=r"line 2: .* beyond the limit"):
        read_ratings(tmp_path / "ratings")


def test_a_datasheet_of_another_shape_is_not_from_an_export(tmp_path):
    sheet = json.loads(TARGETS["Export folders"].samples()[0]["datasheet.json"])
    for content in ("[" * 9999, json.dumps(sheet | {"counts": "many"})):
        (tmp_path / "datasheet.json").write_text(content)
        with pytest.raises(InputError, match="in the way"):
            check_folder(tmp_path)


def test_a_reply_that_is_nested_too_deep_is_unreadable():
    assert not accepts(TARGETS["TMDB"].read, TMDB | {"search": b'{"x":' + b"[" * 99_999}, HANG_SECONDS)


def test_a_web_process_does_not_load_the_readers_libraries():
    script = "import sys, filmtrust.wsgi, filmtrust.urls; print(*{'bs4', 'python_calamine'} & {*sys.modules})"
    assert not subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip()
