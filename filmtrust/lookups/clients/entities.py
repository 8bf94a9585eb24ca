"""Reads a Wikidata item, in Wikibase's JSON, as facts about a film."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from filmtrust.core.text import fold
from filmtrust.films.facts import GENRES, LONGEST_RUNTIME, Facts, imdb_id_of
from filmtrust.lookups.clients.base import LARGEST_ID, line, year_of

INSTANCE_OF, DIRECTOR, GENRE, COUNTRY, TITLE = "P31", "P57", "P136", "P495", "P1476"
PUBLISHED, DURATION, IMDB_ID, TMDB_ID = "P577", "P2047", "P345", "P4947"
LANGUAGES = ("en", "mul")
"""A name that is the same in most languages is stored once, under `mul`."""
MINUTES_IN = {"Q11574": 1 / 60, "Q7727": 1, "Q25235": 60}
YEAR_PRECISION = 9
GENRE_WORDS = {fold(genre): genre for genre in GENRES} | {
    "animated": "Animation",
    "anime": "Animation",
    "biographical": "Biography",
    "childrens": "Family",
    "historical": "History",
    "neo noir": "Film Noir",
    "romantic": "Romance",
    "sports": "Sport",
}

T = TypeVar("T")


class Term(Struct):
    value: str


class Snak(Struct):
    datavalue: dict[str, Any] = {}
    """Absent where the value is unknown, or known not to exist."""


class Statement(Struct):
    mainsnak: Snak
    rank: str


class Item(Struct):
    id: str


class Text(Struct):
    text: str


class Time(Struct):
    time: str
    precision: int


class Quantity(Struct):
    amount: str
    unit: str


class Entity(Struct):
    """A deleted one has only its id. PHP may write an empty map as `[]`."""

    id: str
    redirects: dict[str, str] = {}
    labels: dict[str, Term] | tuple[()] = ()
    aliases: dict[str, list[Term]] | tuple[()] = ()
    claims: dict[str, list[Statement]] | tuple[()] = ()

    @property
    def label(self) -> str:
        labels = dict(self.labels)
        return next((line(labels[language].value) for language in LANGUAGES if language in labels), "")

    def values(self, name: str, shape: type[T], *, best: bool = True) -> list[T]:
        """A property's values, but no deprecated one. If `best`, preferred values displace the others."""
        statements = [each for each in dict(self.claims).get(name, []) if each.rank != "deprecated"]
        preferred = [each for each in statements if best and each.rank == "preferred"]
        values = []
        for statement in preferred or statements:
            with suppress(msgspec.ValidationError):
                values.append(msgspec.convert(statement.mainsnak.datavalue.get("value"), shape))
        return values

    def items(self, *names: str) -> list[str]:
        return [item.id for name in names for item in self.values(name, Item)]

    def mentions(self) -> list[str]:
        """The items whose labels `facts` needs."""
        return self.items(DIRECTOR, GENRE, INSTANCE_OF) + self.items(COUNTRY)[:1]

    def facts(self, labels: Mapping[str, str]) -> Facts:
        def named(*names: str) -> list[str]:
            return [labels[item] for item in self.items(*names) if labels.get(item)]

        original = next((line(title.text) for title in self.values(TITLE, Text)), "")
        title = self.label or original
        dates = [date for date in self.values(PUBLISHED, Time, best=False) if date.precision >= YEAR_PRECISION]
        imdb_id, tmdb_id = self._only(IMDB_ID, r"tt[0-9]+"), self._only(TMDB_ID, r"[1-9][0-9]{0,9}")
        return Facts(
            title,
            min(filter(None, (year_of(date.time) for date in dates)), default=None),
            original_title="" if original == title else original,
            other_titles=tuple(line(alias.value) for aliases in dict(self.aliases).values() for alias in aliases),
            directors=tuple(dict.fromkeys(name.replace(",", "") for name in named(DIRECTOR))),
            genres=_genres(named(GENRE, INSTANCE_OF)),
            runtime=next(filter(None, map(_minutes, self.values(DURATION, Quantity))), None),
            country=next((line(labels.get(item), 60) for item in self.items(COUNTRY)), ""),
            imdb_id=imdb_id_of(imdb_id),
            tmdb_id=int(tmdb_id) if tmdb_id and int(tmdb_id) <= LARGEST_ID else None,
        )

    def _only(self, name: str, pattern: str) -> str:
        """An outside id. An item with several stands for several films, such as the parts of one."""
        ids = {value for value in self.values(name, str) if re.fullmatch(pattern, value)}
        return ids.pop() if len(ids) == 1 else ""


def _genres(labels: list[str]) -> tuple[str, ...]:
    """Wikidata has hundreds, such as "romantic comedy" and "crime thriller film"."""
    text = f" {' | '.join(map(fold, labels))} ".replace("live action", "")
    return tuple(sorted({genre for words, genre in GENRE_WORDS.items() if f" {words} " in text}))


def _minutes(duration: Quantity) -> int | None:
    with suppress(KeyError, ValueError, OverflowError):
        minutes = round(float(duration.amount) * MINUTES_IN[duration.unit.rpartition("/")[2]])
        return minutes if 0 < minutes <= LONGEST_RUNTIME else None
    return None
