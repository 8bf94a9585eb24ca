"""What a file or a service says of a film, before it is known which film in the catalogue that is."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import astuple

from filmtrust.core.text import fold

FIRST_YEAR = 1874
LONGEST_TITLE = 300
LONGEST_RUNTIME = 60_000
MOST_OTHER_TITLES = 80

GENRES = (
    *("Action", "Adventure", "Animation", "Biography", "Comedy", "Crime", "Documentary", "Drama", "Family", "Fantasy"),
    *("Film Noir", "History", "Horror", "Music", "Musical", "Mystery", "Romance", "Science Fiction", "Short", "Sport"),
    *("Thriller", "War", "Western"),
)
_GENRE_BY_SPELLING = {fold(name): name for name in GENRES} | {"sci fi": "Science Fiction", "children": "Family"}

is_placeholder = re.compile(r"tt\d{7,}|TMDB \d+").fullmatch
"""A film that is known only by an id has that for its title, until a real one comes."""


class Facts(Struct, omit_defaults=True, gc=False):
    title: str
    year: int | None = None
    original_title: str = ""
    other_titles: tuple[str, ...] = ()
    directors: tuple[str, ...] = ()
    genres: tuple[str, ...] = ()
    """In any spelling. Those that `genre_named` does not know are left out of the catalogue."""
    runtime: int | None = None
    country: str = ""
    imdb_id: str | None = None
    """As `imdb_id_of` spells it."""
    tmdb_id: int | None = None
    popularity: int = 0
    """How many people rated it at the source."""

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    @property
    def has_id(self) -> bool:
        return bool(self.imdb_id or self.tmdb_id)

    @property
    def titles(self) -> list[str]:
        return [title for title in (self.title, self.original_title, *self.other_titles) if title]


def tidied(facts: Facts) -> Facts:
    """As the catalogue stores them: within its bounds, in its own genres, and with no title twice."""
    title, original = _line(facts.title), _line(facts.original_title)
    directors = [_line(name.replace(",", "")) for name in facts.directors if name.strip(", ")]
    while len(", ".join(directors)) > LONGEST_TITLE:
        directors.pop()
    return Facts(
        title,
        facts.year if facts.year and FIRST_YEAR <= facts.year <= last_year() else None,
        original if original != title else "",
        _unlike(map(_line, facts.other_titles), title, original) if facts.other_titles else (),
        tuple(dict.fromkeys(directors)),
        tuple(sorted({name for name in map(genre_named, facts.genres) if name})),
        facts.runtime if facts.runtime and 0 < facts.runtime <= LONGEST_RUNTIME else None,
        facts.country[:60],
        facts.imdb_id,
        facts.tmdb_id if facts.tmdb_id and 0 < facts.tmdb_id < 2**31 else None,
        min(max(facts.popularity, 0), 2**31 - 1),
    )


def combined(first: Facts, *others: Facts) -> Facts:
    """Each fact from the first that has it, and every title."""
    versions = (first, *others)
    facts = Facts(*(next(filter(None, values), values[0]) for values in zip(*map(astuple, versions), strict=True)))
    titles = [title for one in versions for title in one.titles if not is_placeholder(title)]
    facts.title = next(iter(titles), facts.title)
    facts.original_title = "" if facts.original_title == facts.title else facts.original_title
    facts.other_titles = _unlike(titles, facts.title, facts.original_title)
    facts.popularity = max(one.popularity for one in versions)
    return facts


def _line(text: str) -> str:
    return " ".join(text.replace("\0", "").split())[:LONGEST_TITLE]


def _unlike(titles: Iterable[str], *main: str) -> tuple[str, ...]:
    """The titles that differ from the main ones, and from each other, by more than accents and punctuation."""
    distinct: dict[str, str] = {}
    for title in titles:
        if title and title not in main:
            distinct.setdefault(fold(title), title)
    taken = {fold(title) for title in main} if distinct else set()
    return tuple(title for key, title in distinct.items() if key not in taken)[:MOST_OTHER_TITLES]


def last_year() -> int:
    return date.today().year + 10


@lru_cache(maxsize=1024)
def genre_named(spelling: str) -> str | None:
    return _GENRE_BY_SPELLING.get(fold(spelling))


def imdb_id_of(text: str) -> str | None:
    """The id in `tt0114709`, in a title's address, or in a bare number that may have lost its zeros."""
    found = re.search(r"(?:\btt|^)0*([1-9][0-9]{0,8})(?:\.0)?(?:/|\?|$)", text.strip(), re.IGNORECASE)
    return f"tt{int(found[1]):07}" if found else None
