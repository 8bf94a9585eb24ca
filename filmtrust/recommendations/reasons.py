"""Puts a forecast into plain words, naming only the member's own friends and films."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any, NamedTuple

from filmtrust.accounts.models import Member
from filmtrust.films.models import Film

NAMED_FRIENDS = 3
ENOUGH_REASONS = 2
"""With so many from friends, the wider network and the member's own films, no tag is named."""
WORTH_SAYING = 0.15
"""The share of the answer from which other people's similar films get a mention beside better reasons."""
TELLING = 0.5
"""How much of the way from the member's average to the prediction their films of a kind must go, to be a reason."""
FEW_RATERS = 5
VERDICTS = ((4, "think highly of it"), (3.5, "think well of it"), (2.75, "find it middling"), (0, "think little of it"))
"""From each average among the background's raters. Their figures are never shown, lest they pass for the site's."""
KIN = {"director": "{films} by {name}", "genre": "{name} {films}", "decade": "{films} from the {name}"}


class Opinion(NamedTuple):
    """A friend and their stars for the film, or a film and the member's stars for it."""

    of: Member | Film | str
    """Empty for a friend who is only counted."""
    stars: float


class Tag(NamedTuple):
    """A film's director, genre or decade, with the member's average for films of every kind."""

    kind: str
    name: str
    usual: float


@dataclass(frozen=True)
class Reason:
    kind: str
    words: Sequence[str | Member | Film]
    """A sentence in pieces, so that a page can link the names."""

    def __str__(self) -> str:
        return "".join(word.title if isinstance(word, Film) else str(word) for word in self.words)


def explain(
    forecast: Any,
    friends: Sequence[Opinion],
    resembled: Sequence[Opinion],
    tag: Tag | None,
    background: str,
) -> list[Reason]:
    """`friends` runs from the most trusted, and `resembled` from the most alike."""
    walk, raters = forecast["walk"], int(forecast["raters"])
    members = [Reason("everyone", [_members(raters, float(forecast["average"]))])] if raters else []
    outside = [Reason("background", [words])] if (words := _background(forecast["background"], background)) else []
    if isnan(forecast["confidence"]):
        first, *rest = members + outside or [_nobody(is_tagged=False)]
        lead = "Your network has nothing to say about it yet. " * isnan(walk["stars"])
        return [Reason(first.kind, [f"{lead}{first}"]), *rest]
    reasons = []
    if friends:
        reasons.append(Reason("friends", list(_friends(friends))))
    if people := int(walk["further"]["people"]):
        verb = "gave it" if people == 1 else "average"
        words = f"{_people(people).capitalize()} in your wider network {verb} {_stars(walk['further']['stars'])}."
        reasons.append(Reason("further", [words]))
    if resembled:
        reasons.append(Reason("own", list(_resembled(resembled))))
    if tag and len(reasons) < ENOUGH_REASONS and _is_telling(forecast, tag):
        reasons.append(Reason("own", [_kin(forecast["kin"], tag)]))
    if forecast["is_walk"]:
        if walk["alike"]["share"] > (WORTH_SAYING if reasons else 0):
            reasons.append(Reason("alike", [f"Your network gives similar films {_stars(walk['alike']['stars'])}."]))
        return reasons
    if not (friends or people or members or outside):
        return [*reasons, _nobody(forecast["is_tagged"])]
    if not reasons or (len(reasons) < 2 and raters > max(1, len(friends) + people)):
        reasons += members
    return reasons + outside if len(reasons) < 3 else reasons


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
    """Films are alike in who likes them, which says nothing of what they are about."""
    for at, (film, stars) in enumerate(films):
        yield "Its fans also like " if at == 0 else " and "
        yield film
        yield f" (you gave it {_stars(stars)})" if at == 0 else f" ({_stars(stars)})"
    yield "."


def _is_telling(forecast: Any, tag: Tag) -> bool:
    lift = float(forecast["stars"]) - tag.usual
    return (float(forecast["kin"]["average"]) - tag.usual) * lift >= TELLING * lift**2


def _kin(kin: Any, tag: Tag) -> str:
    count, stars = int(kin["films"]), _stars(kin["average"])
    films = KIN[tag.kind].format(name=tag.name, films="film" if count == 1 else "films")
    if count == 1:
        return f"You gave {stars} to one other {films}."
    return f"You average {stars} for {count:,} other {films}, and {_stars(tag.usual)} overall."


def _members(raters: int, average: float) -> str:
    if raters == 1:
        return "Only one other member has rated it."
    return f"Its average here is {_stars(average)}, from {_people(raters)}."


def _background(rated: Any, name: str) -> str:
    if not (name and rated["raters"]):
        return ""
    if rated["raters"] < FEW_RATERS:
        return f"It has few ratings in the {name} data set."
    return f"{name} raters {next(words for least, words in VERDICTS if rated['average'] >= least)}."


def _nobody(is_tagged: bool) -> Reason:
    basis = "films of its kind and how you usually rate" if is_tagged else "how you usually rate"
    return Reason("everyone", [f"Nobody else has rated it, so this goes by {basis}."])


def _stars(stars: float) -> str:
    return f"{round(float(stars), 1):g}★"


def _people(count: int) -> str:
    return "one person" if count == 1 else f"{count:,} people"
