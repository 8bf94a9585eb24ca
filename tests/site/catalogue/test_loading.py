import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from django.core.management import CommandError, call_command

from filmtrust.accounts.models import Member
from filmtrust.catalogue.loading import load_catalogue
from filmtrust.catalogue.models import Twin
from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Site, Source
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film, FilmName
from filmtrust.films.recording import create_films
from filmtrust.films.search import search_films
from filmtrust.films.selectors import facts_of, listed_films
from filmtrust.ratings.models import Rating
from filmtrust.ratings.services import rate
from filmtrust.recommendations.background import background_ratings, current_background
from tests.club import PASSWORD, new_film, signed_in, work
from tests.site.catalogue.files import IMDB, MOVIELENS, TWEETINGS, saved

pytestmark = pytest.mark.usefixtures("site")


def catalogue():
    return {facts.imdb_id: facts for facts in facts_of(listed_films().values_list("pk", flat=True)).values()}


@pytest.fixture
def mirror(tmp_path, settings):
    """Serves a folder in place of the download sites."""
    folder = tmp_path / "mirror"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.CATALOGUE_MIRROR = f"http://127.0.0.1:{server.server_port}/"
        yield folder
        server.shutdown()


def test_movielens_titles_ids_and_genres(tmp_path):
    loaded = load_catalogue(saved(tmp_path, MOVIELENS))
    films = catalogue()
    assert (loaded.films, loaded.added, loaded.faults) == (4, 4, 0)
    assert films["tt0000011"] == Facts(
        "The Salt Road",
        1995,
        other_titles=("La Route du sel",),
        genres=("Adventure", "Family", "Science Fiction"),
        imdb_id="tt0000011",
        tmdb_id=501,
        popularity=1,
    )
    assert (films["tt10000013"].titles, films["tt10000013"].genres) == (["Ten", "T3n"], ())
    assert (films["tt0000014"].year, films["tt0000014"].tmdb_id) == (None, None)  # the TMDB id is another film's
    assert films["tt0000014"].titles == ["Undated: Or (A Life)"]
    assert current_background() is None


def test_imdb_is_joined_and_only_films_are_kept(tmp_path):
    loaded = load_catalogue(saved(tmp_path, IMDB) + "/title.basics.tsv.gz")
    films = catalogue()
    assert set(films) == {"tt0000011", "tt0000012", "tt0000021", "tt0000025"}
    assert films["tt0000011"] == Facts(
        *("The Salt Road", 1995, "La route du sel", ("Die Salzstraße",), ("Bo Birch", "Zed Ash Jr.")),
        *(("Adventure", "Science Fiction"), 101, "", "tt0000011", None, 5400),
    )
    assert films["tt0000021"] == Facts('"Quoted from the start', imdb_id="tt0000021")
    assert (loaded.faults, loaded.first_fault) == (1, "title.basics.tsv.gz, line 6")
    assert [film.title for film in search_films("salzstrasse")] == ["The Salt Road"]


@pytest.mark.parametrize("files", [MOVIELENS, TWEETINGS, IMDB, {"movies.csv": MOVIELENS["movies.csv"]}])
def test_loading_again_changes_nothing(tmp_path, files):
    load_catalogue(saved(tmp_path, files))
    before = [list(model.objects.order_by("pk").values()) for model in (Film, FilmName, Film.genres.through)]
    assert load_catalogue(str(tmp_path)).added == 0
    assert [list(model.objects.order_by("pk").values()) for model in (Film, FilmName, Film.genres.through)] == before


def test_sources_fill_each_other_in_and_keep_an_admins_correction(tmp_path):
    load_catalogue(saved(tmp_path / "bare", {"movies.csv": MOVIELENS["movies.csv"]}))
    load_catalogue(saved(tmp_path / "movielens", MOVIELENS))
    Film.objects.filter(imdb_id="tt0000011").update(title="Salt Road", runtime=99)
    load_catalogue(saved(tmp_path / "imdb", IMDB))
    film = catalogue()["tt0000011"]
    assert (film.title, film.runtime, film.tmdb_id, film.directors[0]) == ("Salt Road", 99, 501, "Bo Birch")
    assert listed_films().count() == 6


def test_films_already_here_are_merged_with_their_ratings(tmp_path, owner, film):
    starter = Source.objects.create(kind=Source.Kind.STARTER)
    [salt] = create_films([Facts("Salt Road", 1995, country="Mali")], starter)
    rate(owner, film, 4)
    assert load_catalogue(saved(tmp_path, IMDB)).added == 2
    assert Rating.objects.get().film.imdb_id == "tt0000012"  # the director tells it from the short of that name
    kept = listed_films().get(imdb_id="tt0000011")
    assert (kept.pk, kept.title, kept.country, kept.runtime) == (salt, "Salt Road", "Mali", 101)


def test_a_doubtful_pair_waits_for_the_admin(tmp_path, boss):
    typed = new_film("Harbour Lights")
    assert load_catalogue(saved(tmp_path, IMDB)).doubtful == 2
    admin, twin = signed_in(boss), Twin.objects.get(other__imdb_id="tt0000012")
    assert "tt0000025" in admin.get("/admin/catalogue/twin/").text
    admin.post("/admin/catalogue/twin/", {"action": "merge", "_selected_action": [twin.pk]})
    typed.refresh_from_db()
    assert typed.merged_into == twin.other


def test_background_ratings_are_rescaled_and_make_no_members(tmp_path):
    load_catalogue(saved(tmp_path, TWEETINGS), background=True)
    ratings = background_ratings(current_background())
    assert current_background().name == "MovieTweetings"
    assert sorted(ratings["value"].tolist()) == [0.5, 3.5, 5]
    assert {Film.objects.get(pk=pk).title for pk in ratings["target"]} == {"La route du sel", "Léa: Part 2"}
    assert not Member.objects.exists()
    assert not Rating.objects.exists()
    assert "no ratings" in str(load_catalogue(saved(tmp_path / "imdb", IMDB), background=True))
    assert current_background().name == "MovieTweetings"


def test_a_file_saved_by_a_spreadsheet_gives_the_same_films(tmp_path):
    text = "My films;;\r\n\r\nMovieID;Title;Genres\r\n7;Léa, La (2013);Drama\r\n;;\r\nx;Bad;\r\n"
    (tmp_path / "export.csv").write_bytes(text.encode("cp1252"))
    loaded = load_catalogue(str(tmp_path / "export.csv"))
    assert list(catalogue().values()) == [Facts("La Léa", 2013, genres=("Drama",))]
    assert loaded.first_fault == "export.csv, line 6"


def test_bad_sources_are_refused_before_anything_is_written(tmp_path):
    cut = tmp_path / "cut"
    saved(
        cut,
        IMDB
        | {
            "title.akas.tsv.gz": IMDB["title.akas.tsv.gz"] + "".join(f"tt{n}|1|{n**3}|~|~|~|~|0\n" for n in range(9000))
        },
    )
    (cut / "title.akas.tsv.gz").write_bytes((cut / "title.akas.tsv.gz").read_bytes()[:-500])
    cases = {
        str(tmp_path / "nowhere"): "There is no file or folder",
        saved(tmp_path / "notes", {"notes.txt": "Hello"}): "holds no catalogue",
        str(cut): "Cannot read title.akas.tsv.gz",
        saved(tmp_path / "high", MOVIELENS | {"ratings.csv": "userId,movieId,rating\n1,1,9\n"}): "a rating of 9",
    }
    for source, message in cases.items():
        with pytest.raises(RefusedError, match=message):
            load_catalogue(source, background=True)
    assert not Film.objects.exists()


def test_the_command_downloads_by_name(mirror, tmp_path, capsys, settings):
    with pytest.raises(CommandError, match="answered 404"):
        call_command("load_catalogue", "ml-latest-small")
    saved(tmp_path / "ml-latest-small", MOVIELENS)
    shutil.make_archive(mirror / "ml-latest-small", "zip", tmp_path, "ml-latest-small")
    call_command("load_catalogue", "ml-latest-small", "--background")
    printed = capsys.readouterr()
    assert "Downloading ml-latest-small.zip" in printed.err
    assert "has 4 films, of which 4 were new here" in printed.out
    assert current_background().rating_count == 17
    assert not list(settings.DATA_DIR.glob("download-*"))


def test_the_admins_button_loads_in_the_worker(mirror, boss, owner):
    admin, page = signed_in(boss), "/admin/catalogue/load/"
    assert "There is no file" in admin.post(page, {"path": "/no/such/place"}).text
    admin.post(page, {"download": "imdb"})
    admin.post(page, {"download": "movietweetings", "background": "on"})
    assert "Waiting for the worker" in admin.get(page).text
    saved(mirror, TWEETINGS)
    work()
    shown = admin.get(page).text
    assert "MovieTweetings has 2 films" in shown
    assert "Could not download title.basics.tsv.gz" in shown
    admin.post(page, {"remove_background": "on"})
    assert current_background() is None
    Member.objects.filter(pk=owner.pk).update(is_staff=True)
    assert signed_in(owner).post(page, {"download": "imdb"}).status_code == 403


def test_the_first_run_page_offers_background_ratings(mirror, visitor):
    saved(mirror, TWEETINGS)
    form = {"username": "host", "password": PASSWORD, "background": "movietweetings"}
    assert "The download has begun" in visitor.post(f"/setup/{Site.current().setup_token}/", form, follow=True).text
    work()
    assert current_background().rater_count == 2
