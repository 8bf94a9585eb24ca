import zipfile
from datetime import date

import pytest

from filmtrust.imports.history import Listed, Rated, Reviewed, Watched
from tests.site.readers.making import DIARY, FILMS, RATINGS, REVIEWS, errors, read, rows, scores, utc, zipped

LIST = """Letterboxd list export v7
Date,Name,Tags,URL,Description
2021-05-01,Rainy days,,https://boxd.it/L,"For <i>wet</i> weather.

Mostly."

Position,Name,Year,URL,Description
1,Stalker,1979,u/stalker,"Slow,
and damp"
2,Heat,1995,u/heat,
"""
EXPORT = {
    "profile.csv": "Date Joined,Username,Bio\n2019-01-01,ann,\n",
    "reviews.csv": REVIEWS + "2021-03-02,Heat,1995,e/2,4,Yes,<b>Better</b> now,,2021-03-01\n"
    "2021-04-01,Alien,1979,e/3,,,Seen long ago,,\n",
    "diary.csv": DIARY + '2020-01-06,Heat,1995,e/1,3,,"cinema, late",2020-01-05\n'
    "2021-03-02,Heat,1995,e/2,4,Yes,,2021-03-01\n",
    "watched.csv": FILMS + "2020-01-06,Heat,1995,u/heat\n2021-04-01,Alien,1979,u/alien\n",
    "ratings.csv": RATINGS + "2020-06-01,Heat,1995,u/heat,4.5\n",
    "watchlist.csv": FILMS + "2022-02-02,Stalker,1979,u/stalker\n",
    "comments.csv": "Date,Content,Comment\n2020-01-01,https://boxd.it/c,Agreed\n",
    "likes/films.csv": FILMS + "2020-01-06,Heat,1995,u/heat\n",
    "likes/reviews.csv": "Date,Content\n2020-01-01,https://boxd.it/r\n",
    "lists/rainy-days.csv": LIST,
    "deleted/diary.csv": DIARY + "2020-01-06,Cats,2019,e/9,1,,,2020-01-05\n",
    "deleted/lists/old.csv": LIST,
    "orphaned/reviews.csv": REVIEWS + "2020-01-06,Cats,2019,e/9,1,,No,,2020-01-05\n",
}


@pytest.mark.parametrize("folder", ["", "letterboxd-ann/"])
def test_a_whole_export(folder):
    junk = {"__MACOSX/._ratings.csv": b"\0\5\x16\7", f"{folder}.DS_Store": b"\0\0\0\1"}
    history = read(zipped({folder + path: text for path, text in EXPORT.items()} | junk))
    heat, alien, stalker = history.records
    assert (history.format, rows(history)) == ("Letterboxd", 11)
    assert heat.rating == Rated(4.5, utc(2020, 6, 1))
    assert heat.viewings == [
        Watched(date(2020, 1, 5), False, 3, tags=["cinema", "late"]),
        Watched(date(2021, 3, 1), True, 4, review=Reviewed("**Better** now", utc(2021, 3, 2))),
    ]
    assert (alien.is_seen, alien.viewings, alien.reviews) == (True, [], [Reviewed("Seen long ago", utc(2021, 4, 1))])
    assert [(named.name, named.is_watchlist) for named in history.lists] == [
        ("Watchlist", True),
        ("Liked films", False),
        ("Rainy days", False),
    ]
    assert history.lists[2].description == "For *wet* weather.\n\nMostly."
    assert stalker.places == [Listed(0, 1, at=utc(2022, 2, 2)), Listed(2, 1, "Slow,\nand damp")]
    assert not stalker.is_seen


def test_namesakes_stay_apart_and_a_diary_entry_goes_to_the_one_that_was_seen():
    files = {
        "watchlist.csv": FILMS + "2020-01-01,Home,2015,u/other\n",
        "watched.csv": FILMS + "2020-01-01,Home,2015,u/home\n",
        "diary.csv": DIARY + "2020-01-01,Home,2015,e/1,,,,2020-01-01\n",
    }
    found = [(record.key, len(record.viewings)) for record in read(zipped(files)).records]
    assert found == [("u/home", 1), ("u/other", 0)]


def test_a_lone_diary_of_2017_rates_a_film_by_its_last_viewing():
    (heat,) = read(
        "Date,Name,Year,Letterboxd URI,Rating,Tags,Watched Date\n"
        "2016-01-01,Heat,1995,e/1,5,,2015-12-31\n2017-01-01,Heat,1995,e/2,2,,2009-01-01\n"
    ).records
    assert (heat.rating.score, len(heat.viewings), heat.rows) == (5, 2, 2)


@pytest.mark.parametrize(
    ("name", "lists", "is_seen"),
    [
        ("watched (1).csv", [], True),
        ("Watchlist.csv", ["Watchlist"], False),
        ("films.csv", ["Liked films"], False),
        ("", ["From Letterboxd"], False),
    ],
)
def test_only_the_name_tells_what_a_lone_file_of_films_is(name, lists, is_seen):
    history = read(FILMS + "2020-01-01,Heat,1995,u/heat\n", name=name)
    assert ([named.name for named in history.lists], history.records[0].is_seen) == (lists, is_seen)
    assert bool(history.notes) == (not name)


def test_a_row_that_is_cut_short_is_no_film():
    assert "cut short" in errors(read(FILMS + "2020-01-01,Heat,1995,u/heat\n2020-01-01,Ali"))["line 3"]


def test_content_outranks_the_name():
    assert scores(read(EXPORT["ratings.csv"], name="watchlist.json")) == {"Heat": 4.5}
    assert read(LIST, name="ratings.csv").lists[0].name == "Rainy days"


def test_a_damaged_file_fails_alone_and_only_if_it_matters():
    content = zipped(EXPORT | {"watchlist.csv": b"\x81\x00\xff\x8d"}, zipfile.ZIP_STORED)
    history = read(content.replace(b"cinema", b"cimena").replace(b"Agreed", b"Argued"))
    assert errors(history).keys() == {"diary.csv", "watchlist.csv"}
    assert scores(history) == {"Heat": 4.5}


def test_the_import_csv():
    history = read(
        "tmdbID,imdbID,Title,Year,Directors,Rating,WatchedDate,Rewatch,Tags,Review\n"
        "949,tt0113277,Heat,1995,Michael Mann,3,2020-01-05,true,late,'- a &lt; b\n"
        "949,tt0113277,Heat,1995,Michael Mann,4.5,,,,\n"
        ",,'+1,2013,,,,,,\n"
        ",,'71,2014,,2,,,,\n"
        ",,Cats,2019,,7,,,,\n"
    )
    heat, plus, _, cats = history.records
    assert (history.format, history.is_scale_guessed) == ("Letterboxd import CSV", False)
    assert (heat.film.tmdb_id, heat.film.imdb_id, heat.film.directors) == (949, "tt0113277", ("Michael Mann",))
    assert scores(history) == {"Heat": 4.5, "'71": 2}
    assert heat.viewings == [Watched(date(2020, 1, 5), True, 3, "", ["late"], Reviewed("- a < b", utc(2020, 1, 5)))]
    assert (plus.film.title, plus.is_seen) == ("+1", True)
    assert "'7'" in cats.error


def test_ratings_out_of_ten_in_the_import_csv():
    alone, both = read("Title,Rating10\nHeat,4\n"), read("Title,Rating,Rating10\nHeat,,7\nAlien,4,\n")
    assert (alone.scale.high, scores(alone)) == (10, {"Heat": 4})
    assert (both.scale.high, scores(both)) == (5, {"Heat": 3.5, "Alien": 4})
