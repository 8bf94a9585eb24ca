"""A valid, made-up file of every kind that is read."""

import json

from tests.fuzzing.mutations import zipped
from tests.site.catalogue import files as catalogues
from tests.site.imports.files import IMDB, LETTERBOXD
from tests.site.readers.making import workbook
from tests.site.readers.test_sites import CRITICKER, IMDB_LIST, OLD_IMDB

AT = "2021-03-04T20:00:00Z"
MOVIE = {"movie": {"title": "Harbour Lights", "year": 2000, "ids": {"trakt": 1, "imdb": "tt0000012", "tmdb": 502}}}
TRAKT = {
    "ratings-movies.json": [MOVIE | {"rating": 9, "rated_at": AT}, {"rating": 3, "show": {"title": "Pilots"}}],
    "watched-history-1.json": [MOVIE | {"id": 7, "watched_at": AT}],
    "watched-movies.json": [MOVIE | {"plays": 2, "last_watched_at": AT}],
    "comments-movies.json": [MOVIE | {"comment": {"comment": "[spoiler]Fog[/spoiler]", "created_at": AT}}],
    "lists-lists.json": [{"name": "Ports", "ids": {"trakt": 5}, "privacy": "public", "created_at": AT}],
    "lists-list-5-ports.json": [MOVIE | {"rank": 1, "listed_at": AT, "notes": "Wet"}],
}
REVIEW = {"text": "**Better** ||now||.", "at": AT}
OWN = {
    "filmtrust": 1,
    "profile": {"display_name": "Ann", "bio": "Hello", "visibility": "members", "network_only": False}
    | {"streaming_services": [8]},
    "people": [{"username": "bo", "mark": "0", "is_followed": True, "level": 8, "genre_levels": {"Drama": 3}}],
    "lists": [{"name": "Ports", "description": "By the sea", "at": AT}, {"name": "Watchlist", "is_watchlist": True}],
    "films": [
        {
            "film": {"title": "Harbour Lights", "year": 2000, "imdb_id": "tt0000012", "tmdb_id": 502, "runtime": 95}
            | {"other_titles": ["Hafenlichter"], "directors": ["Bo Birch"], "genres": ["Drama"], "country": "Peru"},
            "rating": {"score": 4.5, "at": AT},
            "viewings": [{"on": "2021-03-04", "score": 4, "note": "Late", "tags": ["cinema"], "review": REVIEW}],
            "places": [{"list_number": 0, "position": 1, "note": "Wet", "at": AT}],
        },
        {"film": {"title": "The Salt Road"}, "reviews": [REVIEW], "is_seen": True, "is_dismissed": True},
    ],
}
SHEET = [["Title", "Year", "Rating", "Date"], ["Harbour Lights", 2000, 4.5, 44259], ["Ten", 1988, 2, "2020-01-02"]]


def _encoded(files):
    return {name: (text if isinstance(text, str) else json.dumps(text)).encode() for name, text in files.items()}


def _xlsx(rows):
    return workbook(Films={f"{'ABCD'[x]}{y}": cell for y, row in enumerate(rows, 1) for x, cell in enumerate(row)})


def _ods(rows):
    cell = '<table:table-cell table:number-columns-repeated="1" office:value-type="string"><text:p>{}</text:p>'
    cells = ("".join(cell.format(value) + "</table:table-cell>" for value in row) for row in rows)
    body = "".join(f'<table:table-row table:number-rows-repeated="1">{row}</table:table-row>' for row in cells)
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest></manifest:manifest>",
        "content.xml": f'<office:spreadsheet><table:table table:name="A">{body}</table:table></office:spreadsheet>',
    }
    return zipped(files)


UPLOADS = {
    "Letterboxd": _encoded(LETTERBOXD) | {"letterboxd.zip": zipped(LETTERBOXD)},
    "IMDb": _encoded(
        {
            "ratings.csv": IMDB + "tt0000012,9,2021-03-25,Léa,,Movie,8.3,95,2000,Drama,80,2000-04-25,Bo Birch\n"
            "tt0000022,3,1/23/2021,Pilots: One,,Puntata,7,40,2001,Drama,9,,\n",
            "old.csv": OLD_IMDB + '"1","tt0000011","Sat Mar  4 00:00:00 2017","","","Ten","Feature Film","8","1988"\n',
            "watchlist.csv": IMDB_LIST,
        }
    ),
    "Trakt": _encoded({name: items for name, items in TRAKT.items() if name != "lists-lists.json"})
    | {"trakt.zip": zipped(_encoded(TRAKT))},
    "Criticker": _encoded(
        {
            "criticker.csv": CRITICKER + '85,Salt &amp; Sea,1995,"Jun 21 2014, 22:06",Good,/film/salt/,tt0000011\n'
            "40,Ten,1988,2024-06-21 22:06,,/film/ten/,\n"
        }
    ),
    "MovieLens": _encoded(
        {
            "movielens.csv": "movie_id,imdb_id,tmdb_id,rating,average_rating,title\n"
            "1,0000011,501,4.5,3.9,The Salt Road (1995)\n2,0000012,502,2.0,3.1,Léa (2000)\n"
        }
    ),
    "Spreadsheets": _encoded(
        {
            "mine.csv": "Title;Score /10;Date;Notes;Director;Tags\nLéa (1995);7,5;25/12/2020;<b>A</b>;Bo Birch;a, b\n"
            "Ten;8/10;4 March 2021 9pm;;;\n",
            "bare.csv": "Harbour Lights,2000,4\nTen,1988,3\n",
            "lingua.csv": "tmdbID,imdbID,Title,Year,Rating10,WatchedDate,Rewatch,Review\n"
            "502,tt0000012,Harbour Lights,2000,9,2021-03-04,Yes,Fine\n",
        }
    ),
    "Workbooks": {
        "mine.xlsx": _xlsx(SHEET),
        "mine.ods": _ods(SHEET),
    },
    "Own export": _encoded({"filmtrust.json": OWN}),
}

_FOLDERS = [
    {name: catalogues.packed(name, text) for name, text in files.items()}
    for files in (catalogues.MOVIELENS, catalogues.TWEETINGS, catalogues.IMDB)
]
CATALOGUES = [*_FOLDERS, *({"catalogue.zip": zipped(files)} for files in _FOLDERS)]

RESEARCH = [
    _encoded({"ratings": "1 1 4\n1 2 2.5\n2 1 3\n2 3 5\n3 2 1\n", "trust": "1 2 1\n2 3 1\n"}),
    _encoded({"ratings": "1::1::4::99\n1::2::2::99\n2::1::3::99\n", "trust": "# Links\n1\t2\n2\t3\n"}),
    _encoded(
        {
            "ratings": "userId,movieId,rating,timestamp\nann,Léa,4,9\nann,Ten,2.5,9\nbo,Léa,3,9\n",
            "trust": "truster;trusted;value\nann;bo;0,8\nbo;cy;-1\n",
        }
    ),
]

MARKUP = [
    b"# Fog\n\nIt is *very* **wet**, ||and ~~she~~ [dies](https://films.invalid/a 'b')||.\n",
    b"> `one` <https://films.invalid>\n\n- two &amp; ||three\n\n1. four|| \\* five\n",
]
