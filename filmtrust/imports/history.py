"""What a member's file says, in the same terms whichever site it came from.

`private` is None wherever the file does not say. Times are aware, and a bare date is its midnight in UTC.
"""

from datetime import date, datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from filmtrust.films.facts import Facts
from recommender.data import Scale as Scale

Level = Literal[-1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]


class Rated(Struct, omit_defaults=True):
    score: float
    """On the history's scale."""
    at: datetime | None = None
    private: bool | None = None


class Reviewed(Struct, omit_defaults=True):
    text: str
    """In Markdown."""
    at: datetime | None = None
    has_spoilers: bool = False
    private: bool | None = None


class Watched(Struct, omit_defaults=True):
    on: date | None = None
    is_rewatch: bool = False
    score: float | None = None
    note: str = ""
    tags: list[str] = []
    review: Reviewed | None = None
    private: bool | None = None


class Listed(Struct, omit_defaults=True):
    list_number: int
    """Its place in `History.lists`."""
    position: int
    note: str = ""
    at: datetime | None = None


class NamedList(Struct, omit_defaults=True):
    name: str
    description: str = ""
    is_ranked: bool = False
    is_watchlist: bool = False
    at: datetime | None = None
    private: bool | None = None


class Record(Struct, omit_defaults=True):
    """All that the file says of one film. A row that failed is a record of its own."""

    film: Facts
    """With the title and year as the file has them, but for a year that was inside the title."""
    key: str = ""
    """The file's own name for the film, such as an address, where that tells namesakes apart."""
    rows: int = 1
    """How many of the file's rows it stands for. Every row is in exactly one record."""
    where: str = ""
    """Its first row, such as `diary.csv, line 12`."""
    rating: Rated | None = None
    viewings: list[Watched] = []
    reviews: list[Reviewed] = []
    """Those that belong to no viewing."""
    places: list[Listed] = []
    is_seen: bool = False
    """Marked as watched, with no date."""
    is_dismissed: bool = False
    """Marked "not interested"."""
    skipped: str = ""
    """Why it is not a film."""
    error: str = ""

    @property
    def every_review(self) -> list[Reviewed]:
        return [viewing.review for viewing in self.viewings if viewing.review] + self.reviews


class Profile(Struct):
    display_name: str
    bio: str
    visibility: str
    network_only: bool
    streaming_services: list[Annotated[int, Meta(ge=0, lt=2**31)]] = []
    """By TMDB's ids."""


class Person(Struct, omit_defaults=True):
    """Someone whom the member follows, distrusts or blocks."""

    username: str
    mark: str
    """It tells them from a namesake on another site."""
    is_followed: bool = False
    level: Level | None = None
    genre_levels: dict[str, Level] = {}
    is_blocked: bool = False


class History(Struct, omit_defaults=True):
    format: str
    """Such as `Letterboxd`."""
    scale: Scale
    records: list[Record] = []
    lists: list[NamedList] = []
    is_scale_guessed: bool = False
    """Whether the scale was read off the scores, so that the member should check it."""
    is_handmade: bool = False
    """Whether a person may have typed it, so that its details of films are not to be relied on."""
    notes: list[str] = []
    """Sentences for the member, such as which files of an archive were left out."""
    profile: Profile | None = None
    """With `people`, only in our own format."""
    people: list[Person] = []
