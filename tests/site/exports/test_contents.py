"""What goes into an export, through the command."""

import io

import pytest
from django.core.management import CommandError, call_command

from filmtrust.accounts.models import Member
from filmtrust.community.datasets import load_dataset
from filmtrust.core.models import Source
from filmtrust.exports.models import Event
from filmtrust.films.models import Film
from filmtrust.ratings.models import Rating
from filmtrust.ratings.services import rate
from filmtrust.trust.models import Link
from filmtrust.trust.services import follow, set_genre_level, set_level
from recommender.data import Dataset, Rows
from tests.club import new_film, set_visibility
from tests.site.exports.club import CONSENTING, fill_club, rows, sheet


@pytest.fixture
def export(site, tmp_path, monkeypatch):
    monkeypatch.setattr("filmtrust.server.management.commands.export_research.prepare_site", lambda: None)

    def export(*options):
        call_command("export_research", tmp_path / "out", *options, stdout=io.StringIO(), stderr=io.StringIO())
        return {path.name: path.read_text() for path in (tmp_path / "out").iterdir()}

    return export


def test_nothing_that_is_left_out_changes_an_anonymised_export(raters, stranger, export):
    before = export()
    assert sheet(before)["kind"] == "anonymised"
    assert not sheet(before)["simulated"]
    secret_film = new_film("A secret")
    for member in raters:
        rate(member, secret_film, 5, private=True)
    rate(stranger, Film.objects.first(), 1)
    follow(stranger, raters[0])
    follow(raters[0], stranger)
    set_level(raters[0], raters[5], -1)
    set_level(raters[0], raters[1], 8)
    set_genre_level(raters[0], raters[1], "Horror", 1)
    fill_club("suspended", 3, is_active=False, **CONSENTING)
    fill_club("other-kind", 3, in_pseudonymised_research=True)
    fill_club("sim", 3, source=Source.objects.create(kind="simulation"), **CONSENTING)
    assert export() == before
    rate(raters[0], secret_film, 5, private=False)
    assert export() != before


def test_a_pseudonymised_export_has_real_rows_and_only_blurred_levels(raters, export):
    Member.objects.filter(pk=raters[0].pk).update(in_pseudonymised_research=False)
    set_visibility(raters[10], "friends")
    Film.objects.update(source=Source.objects.create(kind="catalogue"))
    files = export("--pseudonymised")
    titles = {item: title for item, title, *_ in rows(files["films.csv"])}
    real = Rating.objects.exclude(member__in=[raters[0], raters[10]]).values_list("film__title", "stars")
    assert sorted((titles[item], float(stars)) for _, item, stars in rows(files["ratings.csv"])) == sorted(real)
    assert [value for *_, value in rows(files["trust.csv"])] == ["3"] * 36
    assert not any("rater-" in text for text in files.values())


def test_friends_only_profiles_give_their_ratings_to_the_blend_but_no_follows(raters, export):
    Member.objects.update(visibility="friends")
    files = export()
    assert sheet(files)["counts"]["users"] == 40
    assert not rows(files["trust.csv"])


@pytest.mark.parametrize(
    ("origin", "count", "expected"),
    [
        ("tmdb", 20, ["", "", "tt0000001"]),
        (None, 4, ["", "", "tt0000001"]),
        ("import", 1, ["", "", "tt0000001"]),
        (None, 5, ["'=Our wedding", "2001", "tt0000001"]),
        ("catalogue", 1, ["'=Our wedding", "2001", "tt0000001"]),
    ],
)
def test_which_films_are_named(raters, export, origin, count, expected):
    film = new_film("=Our wedding", 2001, imdb_id="tt0000001", source=origin and Source.objects.create(kind=origin))
    Rating.objects.bulk_create(Rating(member=member, film=film, stars=4) for member in raters[:count])
    assert expected in [row[1:] for row in rows(export("--pseudonymised")["films.csv"])]


def test_a_data_sets_members_are_in_and_its_levels_are_banded(export):
    links = [("a", "b", 1), ("b", "c", 5), ("c", "a", 7), ("b", "a", 10), ("a", "c", -1)]
    load_dataset(Dataset.from_rows(Rows.of([(name, "x", 3) for name in "abc"]), Rows.of(links)))
    assert Link.objects.filter(shared_level=10).exists()
    assert sorted(value for *_, value in rows(export("--pseudonymised")["trust.csv"])) == ["3", "6", "6", "9"]


def test_simulated_members_are_exported_only_while_they_are_the_only_raters(owner, film, export):
    simulated = fill_club("sim", source=Source.objects.create(kind="simulation"))
    rate(owner, film, 4, private=True)
    rate(simulated[0], film, 4)  # typed by whoever is trying the demo
    files = export("--pseudonymised")
    assert sheet(files)["simulated"]
    assert "All of this data is simulated" in files["datasheet.md"]
    assert film.title not in files["films.csv"]
    rate(owner, film, 4, private=False)
    with pytest.raises(CommandError, match="Too few members"):
        export()


def test_a_refusal_is_logged_writes_nothing_and_counts_nobody(export, tmp_path):
    fill_club(size=17, **CONSENTING)
    with pytest.raises(CommandError, match="needs 30") as refusal:
        export()
    assert "17" not in str(refusal.value)
    assert not (tmp_path / "out").exists()
    assert Event.objects.get().action == "declined"


@pytest.mark.parametrize("name", ["ratings.csv", "datasheet.md", "datasheet.json"])
def test_it_replaces_an_earlier_export_but_no_other_file(raters, export, tmp_path, name):
    export()
    (tmp_path / "out" / "notes.txt").write_text("mine")
    assert export("--pseudonymised")["notes.txt"] == "mine"
    (tmp_path / "out" / name).write_text("{}")
    with pytest.raises(CommandError, match="in the way"):
        export()
    assert (tmp_path / "out" / name).read_text() == "{}"
    log = Event.objects.order_by("pk").values_list("action", "kind")
    assert list(log) == [("written", "anonymised"), ("written", "pseudonymised")]
