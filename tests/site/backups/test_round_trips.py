import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.contrib.auth.models import Permission
from django.core.files.base import ContentFile
from django.core.files.storage import storages
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from filmtrust.accounts.models import Member
from filmtrust.backups.archive import Writer
from filmtrust.core.models import Source
from filmtrust.films.models import Film
from filmtrust.films.search import search_films
from filmtrust.ratings.models import Rating, Viewing
from tests import servers
from tests.club import new_film, new_member
from tests.conftest import require
from tests.live.site import MANAGE, LiveSite
from tests.site.backups.conftest import files_in, run
from tests.site.backups.damage import entries_of
from tests.site.backups.rows import LEFT_OUT, everything, fill

EARLY = Path(__file__).with_name("early.backup")
"""Of a site at an early set of migrations. It stands for backups that people keep, so never make it again."""
THERE_AND_BACK = """
import pickle, sys
from pathlib import Path
sys.path.insert(0, {root!r})
from filmtrust.backups.making import back_up
from filmtrust.backups.restoring import restore
from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Source
from filmtrust.films.search import search_films
from tests.site.backups.rows import everything

restore(Path("site.backup"), print)
try:
    restore(Path("too-long.backup"), print)
except RefusedError as error:
    print(error)
Path("seen").write_bytes(pickle.dumps(everything()))
back_up(Path("back.backup"))
print("Next id:", Source.objects.create().pk, *search_films("harbor lights"))
"""


def shape():
    with connection.cursor() as cursor:
        look = connection.introspection
        return {table: look.get_constraints(cursor, table) for table in look.table_names()}


def test_every_table_and_stored_file_comes_back_and_what_was_replaced_is_kept(file, settings):
    fill()
    new_film("Harbour Lights")
    kept = {"posters/1-ab.jpg": b"\xff\xd8", "snapshots/background-1-a.npy": b"ratings"}
    for path, content in {**kept, "snapshots/derived": b"no", "exports/1-a.zip": b"no"}.items():
        storage, name = path.split("/")
        storages[storage].save(name, ContentFile(content))
    before, indexes = everything(), shape()
    assert [label for label, rows in before.items() if not rows] == []
    run("backup", file)
    assert file.stat().st_mode & 0o777 == 0o600

    Member.objects.filter(username="007").delete()
    later = new_film("Zebra Crossing")
    for path in files_in(settings.STORAGE_DIR):
        (settings.STORAGE_DIR / path).unlink()
    storages["posters"].save("2-cd.png", ContentFile(b"later"))
    replaced = everything()
    safety = re.search(r"as it was is in (\S+\.zip)", run("restore", file))[1]
    assert everything() == before
    assert shape() == indexes
    assert not any(model.objects.exists() for model in LEFT_OUT)
    assert {path: content for path, content in files_in(settings.STORAGE_DIR).items() if "backups/" not in path} == kept
    assert [film.title for film in search_films("arbour")] == ["Harbour Lights"]
    assert not search_films("zebra")
    assert new_film("Newer").pk > later.pk
    assert [film.title for film in search_films("newer")] == ["Newer"]

    run("restore", safety)
    assert everything() == replaced
    assert storages["posters"].listdir("")[1] == ["2-cd.png"]


@pytest.mark.skipif(servers.POSTGRESQL_WANTED, reason="It starts from SQLite.")
def test_a_site_moves_to_postgresql_and_back(file, tmp_path):
    require("initdb", "postgresql")
    fill()
    film, member = new_film("Harbour Lights"), new_member("owner")
    tags = ["é", "\0", "\ud800", "🎬"]
    viewing = Viewing.objects.create(member=member, film=film, note="a\0b", tags=tags)
    gone = Source.objects.create().pk
    Source.objects.filter(pk=gone).delete()
    expected = everything()
    expected["ratings.Viewing"][viewing.pk] |= {"note": "a\ufffdb", "tags": ["é", "\ufffd", "\ufffd", "🎬"]}
    run("backup", file)
    Film.objects.filter(pk=film.pk).update(country="x" * 1000)
    run("backup", tmp_path / "too-long.backup")

    there = LiveSite(tmp_path, DATABASE_URL=servers.new_postgresql_database())
    said = there.run("shell", "-v0", "-c", THERE_AND_BACK.format(root=str(MANAGE.parent))).stdout
    assert "2 texts had characters such as NUL" in said
    assert "PostgreSQL cannot hold country in row 3 of films_film: value too long" in said
    assert f"Next id: {gone + 1} Harbour Lights" in said
    assert pickle.loads((tmp_path / "seen").read_bytes()) == expected

    run("restore", tmp_path / "back.backup")
    assert everything() == expected
    for row in expected["accounts.Member"].values():  # SQLite compares times and JSON as text
        assert Member.objects.filter(pk=row["id"], date_joined=row["date_joined"]).exists()
    assert Viewing.objects.filter(tags=expected["ratings.Viewing"][viewing.pk]["tags"]).exists()


def test_a_backup_is_one_moment_and_holds_up_no_writer(file, monkeypatch):
    def join_and_rate():
        Rating.objects.create(member=new_member("late"), film=new_film("Late"), stars=3)
        connection.close()

    def add_table(self, name, batches):
        if name == "films_film":  # after members and before ratings
            with ThreadPoolExecutor() as other_connection:
                other_connection.submit(join_and_rate).result(timeout=5)
        return real(self, name, batches)

    real = Writer.add_table
    with monkeypatch.context() as patch:
        patch.setattr(Writer, "add_table", add_table)
        run("backup", file)
    assert Rating.objects.exists()
    assert "0 members, 0 films, 0 ratings" in run("restore", file)


def test_a_backup_from_an_early_version_is_upgraded_even_over_a_site_from_a_later_one(file):
    newcomer, indexes = [new_member(name) for name in "abcd"][-1], shape()
    run("backup", file)
    MigrationRecorder(connection).record_applied("films", "9999_future")
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE films_future (id integer PRIMARY KEY, film_id bigint REFERENCES films_film (id))")
        cursor.execute("INSERT INTO films_future VALUES (1, NULL)")
    safety = re.search(r"as it was is in (\S+\.zip)", run("restore", EARLY))[1]
    by_models, by_inspection = (entries_of(Path(path).read_bytes()) for path in (file, safety))
    assert by_inspection.pop("tables/films_future")
    assert by_inspection | {"manifest.json": b""} == by_models | {"manifest.json": b""}

    executor = MigrationExecutor(connection)
    assert executor.migration_plan(executor.loader.graph.leaf_nodes()) == []
    assert shape().keys() == indexes.keys()
    assert Permission.objects.filter(codename="view_night").exists()
    assert sorted(Rating.objects.values_list("member__username", "film__title", "stars")) == [
        ("member-a", "Item 1", 5),
        ("member-b", "Item 1", 1.5),
        ("member-b", "Item 2", 3),
    ]
    assert "Item 2" in [film.title for film in search_films("item 2")]
    assert Member.objects.count() == 2
    assert new_member("next").pk > newcomer.pk


def test_a_backup_replaces_neither_the_sites_own_files_nor_a_good_backup_with_a_bad_one(file, settings, monkeypatch):
    (key := settings.STORAGE_DIR / "secret_key").write_text("mine")
    for path, line in ((key, "site's own files"), (file.parent, "not a file"), (file / "x", "No such file")):
        with pytest.raises(CommandError, match=line):
            run("backup", path)
    run("backup", file)
    before = files_in(file.parent)

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(CommandError, match="No space left"):
        run("backup", file)
    assert files_in(file.parent) == before
