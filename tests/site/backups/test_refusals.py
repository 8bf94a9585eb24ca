import os
from random import Random
from types import SimpleNamespace

import pytest
from django.core.management import CommandError
from django.db import connection

from filmtrust.backups import schema
from tests.club import new_member
from tests.site.backups.conftest import files_in, run
from tests.site.backups.damage import mutated, repacked, with_manifest, with_value
from tests.site.backups.rows import everything, fill
from tests.site.backups.test_round_trips import EARLY, shape


@pytest.fixture
def good(file):
    fill()
    run("backup", file)
    new_member("later")
    return file.read_bytes()


def test_a_bad_file_gets_one_line_and_the_site_is_untouched(good, file, settings, monkeypatch):
    middle, poster = len(good) // 2, {"files/posters/new.jpg": b"image"}
    cases = [
        (b"", "not a FilmTrust backup"),
        (b"SQLite format 3\0" * 99, "not a FilmTrust backup"),
        (good[:middle], "cut short or altered"),
        (good[:-1], "cut short or altered"),
        (good + b"\n", "cut short or altered"),
        (good[:10] + bytes([good[10] ^ 1]) + good[11:], "cut short or altered"),  # which ZIP itself does not check
        (with_manifest(good, lambda it: it.update(format=2, tables=None)), "newer version"),
        (with_manifest(good, lambda it: it["migrations"].append(["films", "9999_future"])), "newer version"),
        (with_manifest(good, lambda it: it["migrations"].remove(["films", "0001_initial"])), "gaps"),
        (with_manifest(good, lambda it: it["tables"].pop("trust_link")), "tables are not those"),
        (repacked(good, {"manifest.json": None}), "cannot be read"),
        (repacked(good, {"files/posters/../../out": b"x"}), "not a file that a site keeps"),
        (repacked(good, {"files/exports/1.zip": b"x"}), "not a file that a site keeps"),
        (repacked(good, {"tables/accounts_member": b"\xff" * 9}), "more than 100 MB"),
        (repacked(good, {"tables/trust_link": b"", **poster}), "trust_link has 0 rows, not 2"),
        (with_value(good, "trust_link", "truster_id", 10**9), "trust_link"),
        (with_value(good, "ratings_rating", "id", 2**64 - 1), "ratings_rating"),
        (with_value(good, "ratings_rating", "stars", None), "stars"),
        (EARLY.read_bytes(), "no_such_table"),
    ]
    # A migration that fails, once every table has been dropped.
    monkeypatch.setattr(schema, "migrate", lambda version: connection.cursor().execute("DROP TABLE no_such_table"))
    before = everything(), shape(), files_in(settings.STORAGE_DIR), settings.SECRET_KEY
    for content, line in cases:
        file.write_bytes(content)
        with pytest.raises(CommandError, match=rf"^.*{line}.*\.\Z"):
            run("restore", file)
    assert (everything(), shape(), files_in(settings.STORAGE_DIR), settings.SECRET_KEY) == before


def test_what_cannot_be_done_is_refused_at_once(file, monkeypatch):
    with pytest.raises(CommandError, match="There is no file"):
        run("restore", file)
    run("backup", file)
    with monkeypatch.context() as patch:
        patch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=10))
        with pytest.raises(CommandError, match="unpacks to"):
            run("restore", file)


def test_random_damage_is_restored_or_refused_in_one_line(good, file):
    lines = []
    for seed in range(int(os.environ.get("BACKUP_MUTATIONS", 15))):
        file.write_bytes(mutated(good, Random(seed)))
        try:
            run("restore", file)
        except CommandError as error:
            lines.append(str(error))
    assert lines
    assert [line for line in lines if "\n" in line] == []
