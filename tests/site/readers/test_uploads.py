"""What holds of any upload, whatever its format."""

import gzip
import json
import struct
import zipfile

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from filmtrust.core.errors import RefusedError
from filmtrust.imports import own_format
from filmtrust.imports.history import History
from filmtrust.imports.readers import check_size, limits
from tests.site.readers import test_letterboxd, test_sites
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


SAMPLES = [
    *(text.encode() for text in test_letterboxd.EXPORT.values()),
    zipped(test_letterboxd.EXPORT),
    gzip.compress(HEAT.encode(), mtime=0),
    test_sites.IMDB_LIST.encode(),
    (test_sites.CRITICKER + '9,Heat,1995,"Jun 21 2014, 22:06",Good,/film/,tt0113277\n').encode(),
    json.dumps([test_sites.HEAT | {"rating": 9, "listed_at": "2020-01-01T00:00:00Z", "comment": "A"}]).encode(),
    b"Title;Score /10;Date;Notes\nHeat (1995);7,5;25/12/2020;<b>A</b>\nAlien;8/10;4 March 2021 9pm;\n",
    b"Heat,1995,4\nAlien,1979,3\n",
]
PIECES = [*(bytes([byte]) for byte in b'",;\n\r\t\0/-09<&'), b"", b"\\ud800", b"1e999", b"&#0;", b"null", b"+25:00"]


@st.composite
def mangled(draw):
    content = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 4))):
        at, piece = draw(st.integers(0, len(content))), draw(st.sampled_from(PIECES) | st.binary(max_size=3))
        content = content[:at] + piece + content[at + draw(st.sampled_from([0, len(piece), 9])) :]
    return content


@settings(max_examples=400)
@given(mangled() | st.binary())
def test_any_bytes_give_a_history_that_can_be_stored_or_a_refusal(content):
    try:
        history = read(content)
    except RefusedError as error:
        lines = str(error).splitlines()
    else:
        lines = [history.format]
        assert msgspec.json.decode(msgspec.json.encode(history), type=History) == history
        assert not any("\0" in record.film.title for record in history.records)
        assert all(history.scale.low <= score <= history.scale.high for score in scores(history).values())
    assert len(lines) == 1
