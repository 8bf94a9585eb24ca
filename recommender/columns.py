"""The three kinds of table that researchers bring, and the names that their columns go by."""

from collections.abc import Iterable
from dataclasses import dataclass

from recommender.text import column_name

# Column names, in lower case and without punctuation, a plural or a final "id".
_MEMBER = {"user", "member", "u", "username", "customer", "person", "reviewer"}
_FILM = {"item", "movie", "film", "i", "m", "product", "title"}
_STARS = {"rating", "star", "score", "value", "ratingvalue", "r"}
_TRUSTER = {"truster", "trustor", "source", "src", "from", "follower", "fromuser", "sourceuser", "user1"} | _MEMBER
_TRUSTED = {
    "trusted",
    "trustee",
    "sink",
    "target",
    "dst",
    "to",
    "friend",
    "followee",
    "touser",
    "targetuser",
    "user2",
    "v",
}
_LEVEL = {"value", "trust", "trustvalue", "level", "weight", "rating", "score"}
_TIME = {"timestamp", "time", "date", "datetime", "createdat"}


@dataclass(frozen=True)
class Layout:
    expected: str
    names: tuple[set[str], ...]
    implied_value: float | None = None
    """The value of every row, in a table that has only the two id columns."""

    def find(self, header: Iterable[str]) -> list[int | None]:
        """Where each column stands in a header, or None if nothing there has one of its names."""
        names = list(map(_plain, header))
        return [next((n for n, name in enumerate(names) if name in known), None) for known in self.names]

    def complete(self, found: list[int | None], width: int, header: Iterable[str] = ()) -> list[int]:
        """The columns to read. One that was not found by name is the first that is left over, times aside."""
        times = [n for n, field in enumerate(header) if _plain(field) in _TIME]
        others = (n for n in range(width + 3) if n not in found + times)
        columns = [next(others) if column is None else column for column in found]
        return [n for n in columns if n < width or self.implied_value is None]


def _plain(name: str) -> str:
    return column_name(name).removesuffix("s").removesuffix("id")


RATINGS = Layout("user item rating", (_MEMBER, _FILM, _STARS))
TRUST = Layout("truster trusted value", (_TRUSTER, _TRUSTED, _LEVEL), implied_value=1)
PAIRS = Layout("user item", (_TRUSTER, _FILM | _TRUSTED), implied_value=0)
