import pytest

from filmtrust.films.facts import Facts
from filmtrust.films.matching import Match, match
from filmtrust.films.recording import create_films
from filmtrust.films.titles import with_year

pytestmark = pytest.mark.usefixtures("site")


def outcome(wanted, *held):
    ids = create_films([with_year(film) if isinstance(film, str) else film for film in held], None)
    [found] = match([with_year(wanted) if isinstance(wanted, str) else wanted])
    return ids.index(found.film) if found.film else "review" if found.candidates else "new"


@pytest.mark.parametrize(
    ("wanted", "held", "expected"),
    [
        ("the SALT road (1995)", "The Salt Road (1995)", 0),
        ("Salt Road, The (1995)", "The Salt Road (1995)", 0),
        ("The Salt Road (1996)", "The Salt Road (1995)", 0),
        ("Salt Road (1995)", "The Salt Road (1995)", 0),
        ("Salt Road (1996)", "The Salt Road (1995)", "review"),
        ("Shinbun (1960)", "Shimbun (1960)", 0),
        ("The Salt Road", "The Salt Road (1995)", 0),
        ("Lea & Noe (2001)", "Léa and Noé (2001)", 0),
        ("Cold Front II (1990)", "Cold Front Part 2 (1990)", 0),
        ("Three Lamps (1990)", "3 Lamps (1990)", 0),
        ("40,000 Miles (1990)", "40000 Miles (1990)", 0),
        ("Nightjar (1990)", "Nightjar: The Long Way Home (1990)", 0),
        ("Sea Glass (1990)", "Ada Lune's Sea Glass (1990)", 0),
        ("The Lighthouse Keper (1990)", "The Lighthouse Keeper (1990)", 0),
        ("!!! (1990)", "!!! (1990)", 0),
        ("??? (1990)", "!!! (1990)", "new"),
        ("Cold Front 2 (1990)", "Cold Front (1990)", "new"),
        ("Cold Front 2 (1990)", "Cold Front 3 (1990)", "new"),
        ("The Salt Road (2020)", "The Salt Road (1995)", "new"),
        ("The Salt Road (1997)", "The Salt Road (1995)", "review"),
        ("Grey Wolves (1990)", "Grey Wolve (1990)", "review"),
        ("Nightjar (1990)", "The Brothers Nightjar (1990)", "review"),
        ("Nightjar: The Making Of (1990)", "Nightjar (1990)", "review"),
        ("Return to Sea Glass (1990)", "Sea Glass (1990)", "review"),
        ("Invention (1990)", "Intention (1990)", "review"),
        ("A Winter in Two Towns: Him (1990)", "A Winter in Two Towns: Her (1990)", "review"),
        ("Nightjar: The Egg (1991)", "Nightjar (1990)", "review"),
    ],
)
def test_titles(wanted, held, expected):
    assert outcome(wanted, held) == expected


def test_namesakes_are_doubtful_unless_something_tells_them_apart():
    assert outcome("Heat", "Heat (1972)", "Heat (1995)") == "review"
    assert outcome("Rush (2001)", "Rush (2000)", "Rush (2002)") == "review"
    assert outcome("Drift (2001)", "Drift (2000)", "Drift (2001)") == 1
    twins = [Facts("Mist", 2001, directors=(name,)) for name in ("Ada Lune", "Bo Birch")]
    assert outcome(Facts("Mist", 2001, directors=("Birch",)), *twins) == 1
    assert match([Facts("Mist", 2001)])[0].film is None
    assert outcome(Facts("Fog", 2001, directors=("Cy Oak",)), Facts("Fog", 2001, directors=("Bo Birch",))) == "review"


def test_an_id_decides_and_a_different_id_rules_a_film_out():
    assert outcome(Facts("Autre titre", 1950, imdb_id="tt0000001"), Facts("Mist", 2001, imdb_id="tt0000001")) == 0
    assert outcome(Facts("Fog", 2001, imdb_id="tt0000002"), Facts("Fog", 2001, imdb_id="tt0000003")) == "new"
    assert outcome(Facts("Other", tmdb_id=7), Facts("Rain", 2001, tmdb_id=7)) == 0
    assert outcome(Facts("Snow", 2001, imdb_id="tt0000004"), "Snow (2001)") == 0


def test_a_loose_match_gives_way_to_an_exact_one_in_the_same_file():
    [film] = create_films([Facts("Nightjar", 1990)], None)
    exact, companion = match([Facts("Nightjar", 1990), Facts("Nightjar: The Egg", 1990)])
    assert (exact.film, companion[:2]) == (film, Match(None, (film,))[:2])


def test_a_short_is_not_taken_for_a_feature():
    assert outcome(Facts("Fog", 2001, runtime=130), Facts("Fog", 2001, runtime=7)) == "review"
    assert outcome(Facts("Mist", 2001, runtime=130), *(Facts("Mist", 2001, runtime=n) for n in (7, 124))) == 1
    assert outcome(Facts("Nightjar", 1990, runtime=130), Facts("Nightjar: The Egg", 1990, runtime=14)) == "new"
