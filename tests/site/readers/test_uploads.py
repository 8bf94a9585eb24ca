"""What holds of any upload, whatever its format."""

import gzip
import struct
import zipfile

import pytest

from filmtrust.core.errors import RefusedError
from filmtrust.imports import own_format
from filmtrust.imports.readers import check_size, limits
from tests.site.readers import test_sites
from tests.site.readers.making import RATINGS, errors, read, scores, zipped

HEAT = RATINGS + "2020-06-01,Heat,1995,u/heat,4.5\n"


def patched(archive, offset, value):
    """With a field changed in the last entry of its directory."""
    at = archive.rindex(b"PK\x01\x02") + offset
    return archive[:at] + value + archive[at + len(value) :]


@pytest.fixture
def low_limits(monkeypatch):
    for name, value in {"BYTES": 2**20, "UNPACKED_BYTES": 2**21, "MEMBERS": 10, "ROWS": 50}.items():
        monkeypatch.setattr(limits, f"MAX_{name}", value)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b" \n", "empty"),
        (b"x" * (2**20 + 1), "limit of 1 MB"),
        (zipped({"a": "x" * 2**20, "b": "x" * (2**20 + 1)}), "limit of 2 MB"),
        (gzip.compress(b"x" * 2**22), "limit of 2 MB"),
        (zipped(dict.fromkeys("abcdefghijk", "")), "more than 10 files"),
        (patched(zipped({"a": HEAT}), 8, b"\1"), "password"),
        (zipped({"a": HEAT})[:-30], "damaged"),
    ],
    ids=range(7),
)
def test_refused_at_once(low_limits, content, reason):
    with pytest.raises(RefusedError, match=reason):
        check_size(content)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (zipped({name: gzip.compress(b" " * 2**20) for name in "abc"}), "limit of 2 MB"),
        (zipped({"a": HEAT}, zipfile.ZIP_BZIP2), "unusual way"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(HEAT.encode())))), "too many times"),
        (zipped(dict.fromkeys("ab", RATINGS + "2020-06-01,Heat,1995,u,4\n" * 26)), "more than 50 rows"),
        ("[" * 33 + "]" * 33, "32 levels"),
        ("[" * 100_000, "32 levels"),
        ('[{"rating": 9, "movie"', "line 1, column 23"),
        (RATINGS, "holds no films"),
        ("Dear Ann,\nhere is the file.\n", "No films were found"),
        (b"\x89PNG\r\n\x1a\n\0\0\x81\x8d", "not text"),
        (zipped({"filmtrust.json": '{"filmtrust": 1, "fil', "ratings.csv": HEAT}), "filmtrust.json is damaged"),
    ],
    ids=range(11),
)
def test_refused_on_reading(low_limits, content, reason):
    with pytest.raises(RefusedError, match=reason):
        read(content)


def test_a_member_that_understates_its_size_is_not_unpacked():
    archive = zipped({"ratings.csv": HEAT, "diary.csv": HEAT + "\n" * 2**20})
    assert list(errors(read(patched(archive, 24, struct.pack("<I", len(HEAT)))))) == ["diary.csv"]


def test_our_own_export_is_read_without_the_files_beside_it():
    own = own_format.write(read("Title,Rating\nAlien,3\n"), {}, {})
    for content in own, zipped({"me/films.csv": HEAT, "me/filmtrust.json": own}):
        history = read(content)
        assert (history.format, scores(history)) == (own_format.NAME, {"Alien": 3})


def test_a_file_in_a_second_format_is_named_in_a_note():
    history = read(zipped({"imdb.csv": test_sites.IMDB_LIST, "mine.csv.gz": gzip.compress(HEAT.encode())}))
    assert scores(history) == {"Heat": 4.5}
    assert "another format: imdb.csv" in history.notes[0]
