"""What a file or a service says of a film, before it is known which film in the catalogue that is."""

import re
from datetime import date
from functools import lru_cache

from msgspec import Struct

from filmtrust.core.text import fold

FIRST_YEAR = 1874
LONGEST_TITLE = 300
LONGEST_RUNTIME = 60_000

GENRES = (
    *("Action", "Adventure", "Animation", "Biography", "Comedy", "Crime", "Documentary", "Drama", "Family", "Fantasy"),
    *("Film Noir", "History", "Horror", "Music", "Musical", "Mystery", "Romance", "Science Fiction", "Short", "Sport"),
    *("Thriller", "War", "Western"),
)
_GENRE_BY_SPELLING = {fold(name): name for name in GENRES} | {"sci fi": "Science Fiction", "children": "Family"}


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


def last_year() -> int:
    return date.today().year + 10


@lru_cache(maxsize=1024)
def genre_named(spelling: str) -> str | None:
    return _GENRE_BY_SPELLING.get(fold(spelling))


def imdb_id_of(text: str) -> str | None:
    """The id in `tt0114709`, in a title's address, or in a bare number that may have lost its zeros."""
    found = re.search(r"(?:\btt|^)0*([1-9][0-9]{0,8})(?:\.0)?(?:/|\?|$)", text.strip(), re.IGNORECASE)
    return f"tt{int(found[1]):07}" if found else None
