"""Puts a forecast into plain words, naming only the member's own friends and films."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any, NamedTuple

from filmtrust.accounts.models import Member
from filmtrust.films.models import Film

NAMED_FRIENDS = 3
WORTH_SAYING = 0.15
"""The share of the answer from which other people's similar films get a mention beside better reasons."""


class Opinion(NamedTuple):
    """A friend and their stars for the film, or a film and the member's stars for it."""

    of: Member | Film
    stars: float


@dataclass(frozen=True)
class Reason:
    kind: str
    words: Sequence[str | Member | Film]
    """A sentence in pieces, so that a page can link the names."""

    def __str__(self) -> str:
        return "".join(word.title if isinstance(word, Film) else str(word) for word in self.words)


def explain(forecast: Any, friends: Sequence[Opinion], resembled: Sequence[Opinion]) -> list[Reason]:
    """`friends` runs from the most trusted, and `resembled` from the most alike."""
    walk, raters, average = forecast["walk"], int(forecast["raters"]), float(forecast["average"])
    if isnan(forecast["confidence"]):
        return [Reason("everyone", [_baseline(raters, average, is_last_resort=isnan(walk["stars"]))])]
    reasons = []
    if friends:
        reasons.append(Reason("friends", list(_friends(friends))))
    if people := int(walk["further"]["people"]):
        verb = "gave it" if people == 1 else "average"
        words = f"{_people(people).capitalize()} in your wider network {verb} {_stars(walk['further']['stars'])}."
        reasons.append(Reason("further", [words]))
    if resembled:
        reasons.append(Reason("own", list(_resembled(resembled))))
    if forecast["is_walk"]:
        if walk["alike"]["share"] > (WORTH_SAYING if reasons else 0):
            reasons.append(Reason("alike", [f"Your network gives similar films {_stars(walk['alike']['stars'])}."]))
    elif not reasons or (len(reasons) < 2 and raters > max(1, len(friends) + people)):
        reasons.append(Reason("everyone", [_everyone(raters, average)]))
    return reasons


def _friends(friends: Sequence[Opinion]) -> Iterator[str | Member | Film]:
    named, rest = friends[:NAMED_FRIENDS], friends[NAMED_FRIENDS:]
    for at, (friend, stars) in enumerate(named):
        yield "" if at == 0 else " and " if at == len(named) - 1 else ", "
        yield friend
        yield f" gave it {_stars(stars)}" if at == 0 else f" {_stars(stars)}"
    yield "."
    if rest:
        others = "One more friend gave it" if len(rest) == 1 else f"{len(rest)} more friends average"
        yield f" {others} {_stars(sum(stars for _, stars in rest) / len(rest))}."


def _resembled(films: Sequence[Opinion]) -> Iterator[str | Member | Film]:
    for at, (film, stars) in enumerate(films):
        yield "It resembles " if at == 0 else " and "
        yield film
        yield f" (you gave it {_stars(stars)})" if at == 0 else f" ({_stars(stars)})"
    yield "."


def _everyone(raters: int, average: float) -> str:
    if not raters:
        return "Nobody else has rated it, so this goes by how you usually rate."
    if raters == 1:
        return "Only one other member has rated it."
    return f"Its average here is {_stars(average)}, from {_people(raters)}."


def _baseline(raters: int, average: float, is_last_resort: bool) -> str:
    return "Your network has nothing to say about it yet. " * is_last_resort + _everyone(raters, average)


def _stars(stars: float) -> str:
    return f"{round(float(stars), 1):g}★"


def _people(count: int) -> str:
    return "one person" if count == 1 else f"{count:,} people"
