import gzip
from functools import partial

import pytest

from recommender import InputError, files
from recommender.files import read_pairs, read_ratings, read_trust

gzipped = partial(gzip.compress, mtime=0)  # the bytes are in test ids, which must not vary

RATINGS = [("007", "Amélie", 4.5), ("7", "b", 0), ("007", "b", 3)]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "data.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def rows(columns):
    return list(zip(*columns, strict=True))


@pytest.mark.parametrize(
    "content",
    [
        "007 Amélie 4.5\n7 b 0\n007 b 3",
        " 007   Amélie 4.5 \r\n\r\n 7 b 0\r\n 007 b 3\r\n",
        "007\tAmélie\t4.5\t1700000000\n7\tb\t0\t1\n007\tb\t3\t2\n",
        "007::Amélie::4.5::99\n7::b::0::99\n007::b::3::99\n",
        "userId,movieId,rating,timestamp\n007,Amélie,4.5,1\n7,b,0,1\n007,b,3,1\n",
        'User ID, Item, Stars\n"007", "Amélie", "4.5"\n,,\n7, b, 0\n007, b, 3\n',
        "Club ratings, 2026\n\nuser;item;rating\n007;Amélie;4,5\n7;b;0\n007;b;3\n",
        "Nutzer;Film;Note\n007;Amélie;4,5\n7;b;0\n007;b;3\n",
        "# from the club\n007 Amélie 4.5\n7 b 0\n007 b 3\n",
        ",rating,item,user\n0,4.5,Amélie,007\n1,0,b,7\n2,3,b,007\n",
        "007,Amélie,4.5\r7,b,0\r007,b,3\r".encode("utf-8-sig"),
        "007,Amélie,4.5\n7,b,0\n007,b,3\n".encode("utf-16"),
        "007,Amélie,4.5\n7,b,0\n007,b,3\n".encode("cp1252"),
        gzipped("007 Amélie 4.5\n7 b 0\n007 b 3\n".encode()),
    ],
)
def test_every_spelling_gives_the_same_ratings(saved, content):
    assert rows(read_ratings(saved(content))) == RATINGS


def test_ids_may_hold_spaces_and_quoted_separators(saved):
    content = 'ann lee,"Paris, Texas",5\nbo,Toy Story,3\n'
    assert rows(read_ratings(saved(content))) == [("ann lee", "Paris, Texas", 5), ("bo", "Toy Story", 3)]


@pytest.mark.parametrize("content", ["a b\nb c\n", "truster,trusted\na,b\nb,c\n", "trustee\ttrustor\nb\ta\nc\tb\n"])
def test_trust_may_state_no_value(saved, content):
    assert rows(read_trust(saved(content))) == [("a", "b", 1), ("b", "c", 1)]


@pytest.mark.parametrize("header", ["", "user,item\n", "Source,Sink\n"])
def test_the_first_pair_is_not_taken_for_a_header(saved, header):
    assert read_pairs(saved(header + "ann,heat\nbo,alien\n")) == (["ann", "bo"], ["heat", "alien"])


def test_a_header_that_lacks_an_id_column_is_refused(saved):
    with pytest.raises(InputError, match="missing from the header"):
        read_trust(saved("trusted,value\nb,9\n"))


def test_a_time_is_never_taken_for_a_value(saved):
    assert rows(read_trust(saved("truster,trusted,timestamp\n1,2,1700000000\n"))) == [("1", "2", 1)]
    assert rows(read_ratings(saved("user,item,date,grade\n1,2,20260101,4\n"))) == [("1", "2", 4)]


def test_utf8_is_never_read_as_something_else(saved):
    assert rows(read_trust(saved("a,b,−1\n"))) == [("a", "b", -1)]


def test_trust_and_pairs_may_be_empty(saved):
    assert rows(read_trust(saved(""))) == rows(read_pairs(saved("user,item\n"))) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 2 3\n\n1 3 good\n", "line 3: the rating 'good' is not a number"),
        ("1 2 good\n1 3 4\n", "line 1: the rating 'good'"),
        ("ann,heat,good\nbo,heat,4\n", "line 1: the rating 'good'"),
        ("1 2 3\n1 3 nan\n", "line 2"),
        ("1,2,3\n1,3,4\n1,4\n", "line 3: expected `user item rating`"),
        ("item,rating,timestamp\n1,4,1700000000\n", "line 1: a column of `user item rating` is missing"),
        ("user,item,timestamp\n1,4,1700000000\n", "line 2: expected `user item rating`"),
        ("user,item,rating\n", "holds no ratings"),
        (b"PK\x03\x04\x00\x00\x08\x00\x00", "not a text file"),
        (gzipped(b"1 2 3\n" * 99)[:20], "Cannot read"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(saved, content, message):
    with pytest.raises(InputError, match=message) as error:
        read_ratings(saved(content))
    assert "data.txt" in str(error.value)


def test_a_file_that_unpacks_too_large_is_refused(saved, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="over the limit of 1 MiB"):
        read_ratings(saved(gzipped(b"1 2 3\n" * 2**18)))


@pytest.mark.parametrize("separator", [" ", "\t", ",", ";", "::", "|"])
@pytest.mark.parametrize("member", ["7", "007", "0", "-0", "-7", "+7", "7.0", "1e3", "9" * 30])
def test_ids_that_look_like_numbers_keep_their_spelling(saved, separator, member):
    content = f"Title\r\nitem user rating time\r\n10 1 0.5 9\r\n\r\n100 {member} -1 9\r\n".replace(" ", separator)
    assert rows(read_ratings(saved(content))) == [("1", "10", 0.5), (member, "100", -1)]


@pytest.mark.parametrize("bad", ["1 2", "1 2 3.4.5", "1 2 -", "1 2 " + "9" * 400])
def test_a_bad_row_far_down_a_file_of_numbers_is_named(saved, bad):
    with pytest.raises(InputError, match="line 501"):
        read_ratings(saved("1 2 3\n" * 500 + bad))
