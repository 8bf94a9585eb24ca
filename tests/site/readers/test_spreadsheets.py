from datetime import date

import pytest

from filmtrust.core.errors import RefusedError
from filmtrust.imports.history import Scale
from filmtrust.imports.readers import AmbiguousDatesError
from tests.site.readers.making import errors, read, rows, scores, workbook, zipped


@pytest.mark.parametrize(
    "content",
    [
        'Title,Year,Rating\nAmélie,2001,4.5\n"Paris, Texas",1984,3\n',
        "sep=;\r\nMy films;;\r\n;;\r\nTitel;Jahr;Bewertung\r\nAmélie;2001;4,5\r\n;;\r\nParis, Texas;1984;3\r\n",
        "Titre;Année;Note\nAmélie;2001;4,5\nParis, Texas;1984;3".encode("cp1252"),
        "Stars\tFilm\n★★★★½\tAmélie (2001)\n★★★☆☆\tParis, Texas (1984)\n".encode("utf-16"),
        '\ufeffIMDb,Rating,Movie,Released,Score\n8.3,R,Amélie,2001-04-25,4.5\n8.1,PG,"Paris, Texas",1984.0,3\n',
        "Film|Year|Verdict\nAmélie|2001|4.5/5\nFilm|Year|Verdict\nParis, Texas|1984|3/5\n",
        "Amélie;2001;4,5\nParis, Texas;1984;3\n",
        'Movies\n1,Amélie (2001),4.5\n2,"Paris, Texas (1984)",3\n',
        'Elokuva,Vuosi,Arvosana\nAmélie,2001,4.5\n"Paris, Texas",1984,3\n',
        workbook(
            Films={"A1": "Seen", "B3": "Title", "C3": "Year", "D3": "Rating", "B4": "Amélie", "C4": 2001, "D4": 4.5}
            | {"B6": "Paris, Texas", "C6": 1984, "D6": 3},
            Summary={"A1": "Drama", "B1": 2},
        ),
    ],
    ids=range(10),
)
@pytest.mark.parametrize("is_zipped", [False, True])
def test_one_table_as_people_save_it(content, is_zipped):
    history = read(zipped({"mine/films": content}) if is_zipped else content)
    found = [(record.film.title, record.film.year, record.rating.score) for record in history.records]
    assert (found, history.scale.high) == ([("Amélie", 2001, 4.5), ("Paris, Texas", 1984, 3)], 5)


def test_rows_of_one_film_fold_and_the_newest_rating_wins():
    history = read(
        "Film,Score,Date seen,Notes,Link\n"
        "Heat,9,2021-03-01,Better,https://www.imdb.com/title/tt0113277/\n"
        "Alien,8,,,\n"
        "Heat,6,2020-01-05,,https://www.imdb.com/title/tt0113277/\n"
        "Heat,6,2020-01-05,,https://www.imdb.com/title/tt0113277/\n"
        "Average,7.25,,,\n"
    )
    heat, alien, average = history.records
    assert (heat.rows, heat.rating.score, heat.film.imdb_id) == (3, 9, "tt0113277")
    assert [(one.on.year, one.is_rewatch, one.score) for one in heat.viewings] == [(2021, True, 9), (2020, False, 6)]
    assert heat.viewings[0].review.text == "Better"
    assert (alien.rating.at, alien.viewings, bool(average.skipped)) == (None, [], True)


def test_namesakes_by_different_directors_stay_apart():
    history = read("Title,Year,Director,Rating\nHome,2015,Ann Lee,4\nHome,2015,Bo Kim,2\n")
    assert [record.rating.score for record in history.records] == [4, 2]


def test_unseen_films_go_to_the_watchlist_and_series_are_skipped():
    heat, stalker, wire = read("Title,Type,Watched?\nHeat,Musical,yes\nStalker,Film,no\nThe Wire,TV,yes\n").records
    assert (heat.is_seen, stalker.is_seen, len(stalker.places), bool(wire.skipped)) == (True, False, 1, True)


@pytest.mark.parametrize(("name", "lists"), [("to-watch.csv", ["Watchlist"]), ("Noir.csv", ["Noir"]), ("seen.csv", [])])
def test_bare_titles_are_marked_as_seen_only_if_the_name_says_so(name, lists):
    history = read("Title,Year\nHeat,1995\n", name=name)
    assert ([named.name for named in history.lists], history.records[0].is_seen) == (lists, not lists)


def test_a_typing_error_fails_alone_unless_the_member_chooses_a_scale_that_holds_it():
    text = "Title,Rating\nA,4\nB,45\nC,3\n"
    history = read(text)
    assert (history.is_scale_guessed, scores(history)) == (True, {"A": 4, "C": 3})
    assert errors(history) == {"line 3": "The rating '45' is outside the scale of 0.5 to 5."}
    assert scores(read(text, scale=Scale(0, 50)))["B"] == 45


def test_a_total_does_not_widen_the_scale():
    assert read("Title,Rating\nA,4.5\nB,3\nTotal,7.5\n").scale.high == 5


def test_a_heading_states_the_scale():
    history = read("Title,Rating (out of 10)\nA,4\n")
    assert (history.scale.high, history.is_scale_guessed) == (10, False)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("Bad,19x5,3,,", "'19x5'"),
        ("Bad,1066,3,,", "'1066'"),
        ("Bad (2099),,3,,", "'2099'"),
        ("Bad,1995,inf,,", "'inf'"),
        ("Bad,1995,-1,,", "'-1'"),
        (",1995,3,,", "title is missing"),
        ("B" * 301 + ",1995,3,,", "longer than 300"),
        ("Bad,1995,3,2999-01-01,", "in the future"),
        *((f"Bad,1995,3,{day},", repr(day)) for day in ("2021-02-30", "2021", "March 2021", "5 March", "today")),
        ("Bad,1995,3,," + "x" * 20_001, "longer than 20,000"),
        ("Bad,1995,3,," + "x" * 200_000, "too long"),
        ("Bad,1995,3,," + "<i>" * 5000, "HTML"),
        ("Bad,1995,3,,,spare", "'spare'"),
        ('"Bad,1995,3,,', "quotation mark"),
        ('Bad,1995,3,,"So', "quotation mark"),
    ],
    ids=lambda value: value[:30],
)
@pytest.mark.parametrize("last", ["C", '"C"'])
def test_a_bad_row_fails_alone(row, reason, last):
    history = read(f"Title,Year,Rating,Watched on,Review\nA,1990,4,,\n{row}\nB,1991,2,,\n{last},1992,5,,\n")
    assert (scores(history), rows(history)) == ({"A": 4, "B": 2, "C": 5}, 4)
    assert reason in errors(history)["line 3"]


def test_two_stray_quotation_marks_do_not_swallow_the_rows_between():
    history = read('Title,Year,Rating\n"A,1990,4\nB,1991,2\nC 12",1992,5\n')
    assert (scores(history), list(errors(history))) == ({"B": 2, 'C 12"': 5}, ["line 2"])


def dates(*cells, **options):
    text = "Title;Date watched\n" + "".join(f"F{at};{cell}\n" for at, cell in enumerate(cells))
    return [record.viewings[0].on for record in read(text, **options).records]


@pytest.mark.parametrize(
    "cell",
    ["2021/3/4", "2021-03-04T23:30:00-05:00", "4.3.2021", "4 March 2021", "Mar 4th, 2021 9pm", "04-Mar-21", "44259"],
)
def test_a_date_however_it_is_written(cell):
    assert dates(cell) == [date(2021, 3, 4)]


def test_the_whole_column_decides_the_order_of_day_and_month():
    assert dates("03/04/2021", "25/12/21 20:15")[0] == date(2021, 4, 3)
    assert dates("03/04/2021", "12/25/2021")[0] == date(2021, 3, 4)
    assert dates("03/03/2021") == [date(2021, 3, 3)]


def test_the_member_decides_where_the_column_cannot():
    with pytest.raises(AmbiguousDatesError, match=r"'03/04/2021' \(line 3\).*YYYY-MM-DD"):
        dates("01/01/2021", "03/04/2021")
    assert dates("03/04/2021", day_first=True) == [date(2021, 4, 3)]
    assert dates("03/04/2021", day_first=False) == [date(2021, 3, 4)]


@pytest.mark.parametrize(
    ("review", "expected"),
    [
        ("<i>One</i>\ntwo<br>\nthree\n\nfour", "*One*\ntwo\nthree\n\nfour"),
        ("<a href='https://a.example'>See</a> <blockquote>this</blockquote>", "[See](https://a.example)\n> this"),
        ("I <3 it, *really* &amp; 2 < 3 > 1, cut&copy", "I <3 it, *really* & 2 < 3 > 1, cut&copy"),
        ("A\0B", "AB"),
    ],
)
def test_reviews_become_markdown(review, expected):
    assert read(f'Title,Review\nHeat,"{review}"\n').records[0].reviews[0].text == expected


def test_a_cell_in_the_far_corner_does_not_bring_the_process_down():
    with pytest.raises(RefusedError, match="too large to open"):
        read(workbook(Films={"A1": "Title", "XFD1048576": "Heat"}))
