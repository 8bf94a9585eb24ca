import re

import pytest

from filmtrust.films.facts import Facts
from filmtrust.films.recording import create_films


@pytest.fixture(autouse=True)
def films(site):
    create_films(
        [
            Facts("Star Moth", 1975, directors=("Ada Lune",), genres=("Horror",), runtime=80, popularity=10),
            Facts("Star", 1979, directors=("Ada Lunett",), genres=("Horror", "Comedy"), runtime=130),
            Facts(
                "Star Road", 1980, directors=("Bo Birch", "Ada Lune"), genres=("Comedy",), runtime=110, popularity=900
            ),
        ],
        None,
    )


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("genre=Horror", ["Star Moth", "Star"]),
        ("decade=1970&order=newest", ["Star", "Star Moth"]),
        ("runtime=usual", ["Star Road", "Star Moth"]),
        ("director=ada+lune&order=oldest", ["Star Moth", "Star Road"]),
        ("q=star", ["Star Road", "Star", "Star Moth"]),
        ("q=star&genre=Comedy&runtime=long", ["Star"]),
        ("genre=Western", []),
    ],
)
def test_the_page_and_the_api_filter_alike(browser, query, titles):
    assert [film["title"] for film in browser.get(f"/api/v1/films/?{query}").json()["results"]] == titles
    assert re.findall(r'aria-label="(Star[\w ]*) \(\d+\)"', browser.get(f"/films/?{query}").text) == titles


def test_a_wrong_filter_is_ignored_by_the_page_and_refused_by_the_api(browser):
    assert "Star Moth" in browser.get("/films/?decade=x&runtime=1&order=%00&director=%00").text
    assert "decade" in browser.get("/api/v1/films/?decade=x").json()["fields"]
