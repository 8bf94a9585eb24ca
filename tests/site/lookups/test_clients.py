"""Each client against its mock: what is read from a reply, and when a film is beyond doubt."""

import pytest

from filmtrust.films.facts import Facts
from filmtrust.films.models import Film
from filmtrust.lookups.clients import Tmdb, Wikidata
from filmtrust.lookups.models import FilmData
from tests.film_services import ANIMATED, HOUR, KEY, MINUTE, SECOND, SERIES, TOKEN, claim, date
from tests.site.lookups.errands import configure


def search(client, query, page=1):
    return client(FilmData.current()).search(query, page)


def describe(client, **film):
    return client(FilmData.current()).describe([Film(pk=1, **film)]).get(1)


def test_an_item_is_read_by_rank_precision_and_language(wikidata):
    item = wikidata.item
    qid = wikidata.film(
        "Salt Road",
        kind=ANIMATED,
        language="mul",
        tmdb=71,
        P345=[claim("tt0000001", "deprecated"), claim("tt7000001")],
        P577=[claim(date(2003), "preferred"), claim(date(2002)), claim(date(1990), "deprecated"), claim(date(2000, 8))],
        P57=[claim(None), claim(item("Ana Reis, Jr.", "mul")), claim(item("Bo Lind")), claim(item("Иван", "ru"))],
        P136=[claim(item("romantic comedy")), claim(item("live-action/animated film")), claim(item("road movie"))],
        P495=[claim(item("Spain")), claim(item("Portugal"), "preferred")],
        P1476=[claim({"text": "Estrada\0 do\nSal", "language": "pt"})],
    )
    wikidata.entities[qid]["aliases"] = {"en": [{"language": "en", "value": "The Salt Way"}]}
    assert search(Wikidata, "salt road").films == [
        Facts(
            "Salt Road",
            2002,
            original_title="Estrada do Sal",
            other_titles=("The Salt Way",),
            directors=("Ana Reis Jr.", "Bo Lind"),
            genres=("Animation", "Comedy", "Romance"),
            country="Portugal",
            imdb_id="tt7000001",
            tmdb_id=71,
        )
    ]
    assert all("(host@films.invalid)" in asked.headers["User-Agent"] for asked in wikidata.asked)


@pytest.mark.parametrize(
    ("amount", "unit", "minutes"),
    [("+95", MINUTE, 95), ("+1.5", HOUR, 90), ("+5430.2", SECOND, 91), ("+95", "1", None), ("-3", MINUTE, None)],
)
def test_a_runtime_is_converted_by_its_unit(wikidata, amount, unit, minutes):
    wikidata.film("Salt Road", P2047=[claim({"amount": amount, "unit": unit})])
    assert search(Wikidata, "salt").films[0].runtime == minutes


def test_redirected_deleted_and_unknown_items_do_not_spoil_a_reply(wikidata):
    old, new, gone = (wikidata.item(name) for name in ("Old Name", "New Name", "Gone"))
    film = wikidata.film("Salt Road", P57=[claim({"id": "Q99999999999"}), claim(gone), claim(old)])
    wikidata.redirects = {old["id"]: new["id"], wikidata.film("Salt Road Again"): film}
    wikidata.deleted = {gone["id"], wikidata.film("Salt Hoax")}
    assert [(film.title, film.directors) for film in search(Wikidata, "salt").films] == [("Salt Road", ("New Name",))]


def test_items_are_fetched_fifty_at_a_time(wikidata):
    wikidata.film("Omnibus", P57=[claim(wikidata.item(f"Director {number}")) for number in range(60)])
    assert len(search(Wikidata, "omnibus").films[0].directors) == 60


def test_a_title_is_not_search_syntax_and_a_series_is_not_a_film(wikidata):
    wikidata.film("Salt Road")
    wikidata.film("Salt Road", kind=SERIES)
    assert len(search(Wikidata, '-"Salt" !road?').films) == 1
    assert search(Wikidata, "İ" * 100).films == search(Wikidata, "???").films == []


def test_both_search_by_imdb_address_and_by_title_with_year(wikidata, tmdb):
    for number, year in ((1, 1971), (2, 2001)):
        wikidata.film("Salt Road", year, imdb=f"tt700000{number}")
        tmdb.film(number, "Salt Road", year, imdb=f"tt700000{number}")
    for client in (Wikidata, Tmdb):
        assert [film.year for film in search(client, "https://www.imdb.com/title/tt7000001/").films] == [1971]
        assert [film.year for film in search(client, "Salt Road (2001)").films] == [2001]


@pytest.mark.parametrize(
    ("director", "known", "expected"),
    [
        ("", [(2001, "Ana Reis")], 1),
        ("", [(2001, "Ana Reis"), (2001, "Bo Lind")], None),
        ("", [(2002, "Ana Reis")], None),
        ("Lind Bo", [(2001, "Ana Reis"), (2001, "Bo Lind")], 2),
        ("Bo Lind", [(2001, "Ana Reis")], None),
        ("Bo Lind", [(1971, "Bo Lind")], None),
    ],
)
def test_a_title_and_year_settle_it_only_beyond_doubt(wikidata, tmdb, director, known, expected):
    for number, (year, name) in enumerate(known, 1):
        wikidata.film("Salt Road", year, director=name, tmdb=number)
        tmdb.film(number, "Salt Road", year, director=name)
    wikidata.film("Salt Road II", tmdb=9)
    tmdb.film(9, "Salt Road II")
    for client in (Wikidata, Tmdb):
        answer = describe(client, title="Salt Road", year=2001, director=director)
        assert (answer and answer.tmdb_id) == expected, client


def test_a_namesake_on_a_later_page_is_a_doubt(wikidata, tmdb):
    for number, title in enumerate(["Salt", *(f"Salt {number}" for number in range(25)), "Salt"], 1):
        wikidata.film(title)
        tmdb.film(number, title)
    assert describe(Wikidata, title="Salt", year=2001) is describe(Tmdb, title="Salt", year=2001) is None
    del tmdb.movies[1]
    assert describe(Tmdb, title="Salt", year=2001).tmdb_id == 27


def test_an_id_that_two_items_claim_is_a_doubt(wikidata):
    wikidata.film("Salt Road", imdb="tt7000001")
    assert describe(Wikidata, title="Other", imdb_id="tt7000001").title == "Salt Road"
    wikidata.film("Salt Road, the novel", imdb="tt7000001")
    assert describe(Wikidata, title="Other", imdb_id="tt7000001") is None


def test_a_film_that_left_tmdb_is_found_again_by_its_imdb_id(tmdb):
    tmdb.film(2, "Salt Road", imdb="tt7000001")
    assert describe(Tmdb, title="Salt Road", tmdb_id=1) is None
    assert describe(Tmdb, title="Salt Road", tmdb_id=1, imdb_id="tt7000001").tmdb_id == 2


@pytest.mark.parametrize("secret", [KEY, TOKEN])
def test_a_key_or_a_token_goes_to_the_api_and_not_to_the_image_server(tmdb, secret):
    configure(tmdb_token=secret)
    tmdb.film(1, "Salt Road")
    assert describe(Tmdb, title="Salt Road", tmdb_id=1).poster
    assert [secret in str(asked) for asked in tmdb.asked] == [True, False]
