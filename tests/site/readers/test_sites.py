"""IMDb, Criticker, MovieLens and Trakt."""

import json
from datetime import date

import pytest

from filmtrust.films.facts import Facts
from filmtrust.imports.history import Listed, Rated, Reviewed, Scale, Watched
from filmtrust.imports.readers import AmbiguousDatesError
from tests.site.readers.making import errors, read, rows, scores, utc, zipped

IMDB = "Const,Your Rating,Date Rated,Title,Title Type,Runtime (mins),Year,Directors\n"
OLD_IMDB = '"position","const","created","modified","description","Title","Title type","You rated","Year"\n'
IMDB_LIST = (
    "Position,Const,Created,Modified,Description,Title,Title Type,Year,Your Rating,Date Rated\n"
    "1,tt0113277,2020-02-03,2020-02-03,The diner,Heat,movie,1995,9,2019-01-01\n"
    "2,tt0079944,2020-02-04,2020-02-04,,Stalker,movie,1979,,\n"
)
CRITICKER = "Score, Film Name, Year, Date Rated, Mini Review, URL, IMDB ID\n"


def test_imdb_gives_all_that_a_film_needs_even_in_cp1252():
    text = (
        "Const,Your Rating,Date Rated,Title,Original Title,URL,Title Type,IMDb Rating,Runtime (mins),Year,Genres,"
        'Num Votes,Release Date,Directors\ntt10211915,9,2021-03-25,Amélie,Le destin,,Movie,8.3,122,2001,"Comedy, '
        'Romance",8000,2001-04-25,"A Jeunet,B Caro"\n'
    )
    (record,) = read(text.encode("cp1252")).records
    assert record.film == Facts(
        "Amélie",
        2001,
        "Le destin",
        (),
        ("A Jeunet", "B Caro"),
        ("Comedy", "Romance"),
        122,
        "",
        "tt10211915",
        None,
    )
    assert record.rating == Rated(9, utc(2021, 3, 25))


def test_old_imdb_ratings_are_no_list_but_an_old_list_is():
    row = '"1","tt0113277","Sat Mar  4 00:00:00 2017","","","Heat","Feature Film","{}","1995"\n'
    ratings, listed = read(OLD_IMDB + row.format(8)), read(OLD_IMDB + row.format(""))
    assert (ratings.lists, ratings.records[0].rating) == ([], Rated(8, utc(2017, 3, 4)))
    assert listed.records[0].places == [Listed(0, 1, at=utc(2017, 3, 4))]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("WATCHLIST.csv", "Watchlist"), ("Best_heists.csv", "Best heists"), (f"{'0a1b-' * 7}c.csv", "IMDb list")],
)
def test_an_imdb_list_is_named_after_its_file(name, expected):
    history = read(IMDB_LIST, name=name)
    assert [(named.name, named.is_watchlist) for named in history.lists] == [(expected, expected == "Watchlist")]
    assert history.records[0].places == [Listed(0, 1, "The diner", utc(2020, 2, 3))]
    assert (scores(history), errors(history)) == ({"Heat": 9}, {})


@pytest.mark.parametrize(
    ("kind", "title", "runtime", "director", "is_skipped"),
    [
        *((kind, "A", 90, "", False) for kind in ("tvMovie", "Corto", "Película", "Spielfilm", "TV Special", "")),
        *((kind, "A", 90, "B", True) for kind in ("tvMiniSeries", "Serie TV", "Épisode", "Video Game", "Сериал")),
        ("映画", "A: The Return", 110, "B", False),
        ("テレビシリーズ", "A", 45, "", True),
        ("エピソード", "A: Pilot", 45, "B", True),
    ],
)
def test_imdb_types_in_any_language(kind, title, runtime, director, is_skipped):
    (record,) = read(f"{IMDB}tt0000001,7,2020-01-01,{title},{kind},{runtime},2001,{director}\n").records
    assert (bool(record.skipped), record.rating is None) == (is_skipped, is_skipped)


def test_imdb_writes_the_month_first_but_a_spreadsheet_may_not():
    row = IMDB + "tt0113277,8,{},Heat,Movie,170,1995,\n"
    assert read(row.format("1/2/2020")).records[0].rating.at == utc(2020, 1, 2)
    assert read(row.format("23/1/2020")).records[0].rating.at == utc(2020, 1, 23)
    with pytest.raises(AmbiguousDatesError):
        read(row.format("01/02/2020"))


def test_criticker():
    history = read(
        CRITICKER + '0,"Fast &amp; Loose",1939,"Jun 21 2014, 22:06","Dull",https://c.example/film/f/,tt0031298\n'
        '85,"The Wire",2002,2024-06-21 22:06,"",https://c.example/tv/w/,tt0306414\n'
    )
    film, series = history.records
    assert (history.scale, history.is_scale_guessed) == (Scale(0, 100), False)
    assert (film.film.title, film.film.imdb_id) == ("Fast & Loose", "tt0031298")
    assert (film.rating, film.reviews) == (Rated(0, utc(2014, 6, 21, 22, 6)), [Reviewed("Dull", film.rating.at)])
    assert series.skipped


def test_a_criticker_member_may_score_out_of_ten():
    text = CRITICKER + "9,Heat,1995,,,,\n0,Cats,2019,,,,\n"
    assert (read(text).scale, read(text).is_scale_guessed) == (Scale(0, 10), True)
    assert read(text, scale=Scale(0, 100)).scale == Scale(0, 100)


def test_movielens_ratings_and_wishlist():
    files = {
        "a.csv": "movie_id,imdb_id,tmdb_id,rating,average_rating,title\n6,113277,949,4.5,3.9,Heat (1995)\n",
        "b.csv": "movie_id,imdb_id,tmdb_id,average_rating,title\n7,0079944,1398,4.1,Stalker (1979)\n",
    }
    history = read(zipped(files))
    heat, stalker = history.records
    assert (heat.film, heat.rating) == (Facts("Heat", 1995, imdb_id="tt0113277", tmdb_id=949), Rated(4.5))
    assert (stalker.rating, stalker.places, history.lists[0].is_watchlist) == (None, [Listed(0, 1)], True)


HEAT = {"movie": {"title": "Heat", "year": 1995, "ids": {"trakt": 1, "imdb": "tt0113277", "tmdb": 949}}}
ALIEN = {"movie": {"title": "Alien", "year": None, "ids": {"trakt": 2, "imdb": None, "tmdb": None}}}
EPISODE = {"episode": {"title": "Pilot", "ids": {"trakt": 1}}, "show": {"title": "Lost", "year": 2004}}


def test_a_whole_trakt_export():
    files = {
        "watched-movies.json": [
            HEAT | {"plays": 2, "last_watched_at": "2021-03-01T20:00:00.000Z"},
            ALIEN | {"plays": 1, "last_watched_at": "2018-01-01T20:00:00.000Z"},
        ],
        "watched-history-1.json": [
            HEAT | {"watched_at": "2021-03-01T20:00:00.000Z"},
            EPISODE | {"watched_at": "2021-02-01T20:00:00.000Z"},
        ],
        "watched-history-2.json": [HEAT | {"watched_at": "2020-01-05T20:00:00.000Z"}],
        "ratings-movies.json": [HEAT | {"rating": 9, "rated_at": "2021-03-02T08:00:00.000Z"}],
        "comments-movies.json": [HEAT | {"comment": {"comment": "He [spoiler]runs[/spoiler]", "spoiler": True}}],
        "lists-watchlist.json": [ALIEN | {"rank": 4, "listed_at": "2017-01-01T00:00:00.000Z", "notes": "Soon"}],
        "lists-list-42-heists-1.json": [HEAT | {"listed_at": None}],
        "lists-lists.json": [{"name": "Heists!", "privacy": "private", "ids": {"trakt": 42}}],
        "collection-movies.json": [HEAT | {"collected_at": "2019-01-01T00:00:00.000Z"}],
        "ratings-shows.json": [],
        "user-profile.json": "{broken",
    }
    history = read(zipped(files))
    heat, alien, episode = history.records
    assert (history.format, rows(history), errors(history)) == ("Trakt", 9, {})
    assert heat.rating == Rated(9, utc(2021, 3, 2, 8))
    assert heat.viewings == [Watched(date(2021, 3, 1), True), Watched(date(2020, 1, 5))]
    assert heat.reviews == [Reviewed("He ||runs||", has_spoilers=True)]
    assert [(named.name, named.private) for named in history.lists] == [("Heists!", True), ("Watchlist", None)]
    assert (heat.places, alien.places) == ([Listed(0, 1)], [Listed(1, 4, "Soon", utc(2017, 1, 1))])
    assert alien.viewings == [Watched(date(2018, 1, 1))]
    assert (episode.film.title, bool(episode.skipped)) == ("Lost: Pilot", True)


def test_a_bad_trakt_item_fails_alone():
    odd = {"movie": {"title": "A\0B\ud800", "ids": {"tmdb": 2**31}}, "watched_at": "1970-01-01T00:00:00.000Z"}
    history = read(json.dumps([HEAT | {"rating": float("nan")}, 7, {"movie": [1], "rating": 3}, odd]))
    assert list(errors(history)) == ["item 1", "item 2", "item 3"]
    last = history.records[-1]
    assert (last.film, last.is_seen, last.viewings) == (Facts("AB"), True, [])
