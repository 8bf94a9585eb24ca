"""How two members' ratings compare, as one of them may see it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from django.db.models import F, QuerySet

from filmtrust.accounts.models import Member
from filmtrust.affinity.pairs import CLOSE, DISLIKED, FAVOURITE, LIKED, Pairs, gaps
from filmtrust.core.paging import Page, page_of
from filmtrust.core.prepared import fetch
from filmtrust.films.genres import by_genre
from filmtrust.films.models import Film
from filmtrust.films.selectors import films_in_order
from filmtrust.ratings.models import Rating
from filmtrust.ratings.selectors import ratings_by

EXAMPLES = 5
FILMS_FOR_A_GENRE = 3
MOST_GENRES = 24
LUKEWARM = 3
"""Up to here, someone shares my dislike of a film."""


@dataclass(frozen=True)
class RatedByBoth:
    film: Film
    mine: float
    theirs: float

    @property
    def gap(self) -> float:
        return abs(self.mine - self.theirs)


@dataclass(frozen=True)
class Agreement:
    films: int
    close: int
    """How many of them we rated within half a star."""
    gap: float
    """The mean difference, in stars."""
    lean: float
    """How much higher they rate, on average."""

    @classmethod
    def of(cls, pairs: Pairs) -> Self:
        apart = gaps(pairs)
        lean = (pairs["theirs"] - pairs["mine"]).mean()
        return cls(len(pairs), int((apart <= CLOSE).sum()), float(apart.mean()), float(lean))

    @property
    def percent(self) -> int:
        return round(100 * self.close / self.films)


@dataclass(frozen=True)
class Extreme:
    """My favourites, or my least favourites, that they have rated too."""

    films: int
    shared: int
    """How many of them they felt the same way about."""
    examples: list[RatedByBoth]


@dataclass(frozen=True)
class Comparison:
    overall: Agreement
    counts: dict[tuple[float, float], int]
    """How many films have each pair of ratings: mine, then theirs."""
    favourites: Extreme
    least_favourites: Extreme
    largest_disagreement: RatedByBoth | None
    genres: dict[str, Agreement]
    """From the most agreement to the least."""


def compare(pairs: Pairs) -> Comparison | None:
    if not len(pairs):
        return None
    loved, disliked = pairs[pairs["mine"] >= FAVOURITE], pairs[pairs["mine"] <= DISLIKED]
    best = loved[np.argsort(-loved["mine"], kind="stable")[:EXAMPLES]]
    worst = disliked[np.argsort(disliked["mine"], kind="stable")[:EXAMPLES]]
    widest = _widest_first(pairs)[:1]
    best_films, worst_films, widest_films = _with_films(best, worst, widest[gaps(widest) > CLOSE])
    return Comparison(
        overall=Agreement.of(pairs),
        counts=Counter(zip(pairs["mine"].tolist(), pairs["theirs"].tolist(), strict=True)),
        favourites=Extreme(len(loved), int((loved["theirs"] >= LIKED).sum()), best_films),
        least_favourites=Extreme(len(disliked), int((disliked["theirs"] <= LUKEWARM).sum()), worst_films),
        largest_disagreement=next(iter(widest_films), None),
        genres=_by_genre(pairs),
    )


def rated_by_both(pairs: Pairs, page: int, size: int, *, closest_first: bool = False) -> Page[RatedByBoth]:
    ordered = pairs[np.lexsort((-pairs["mine"], gaps(pairs)))] if closest_first else _widest_first(pairs)
    shown = page_of(range(len(ordered)), page, size)
    return Page(_with_films(ordered[shown.items])[0], page, shown.has_next)


def loved_and_unseen(member: Member, other: Member, most: int) -> dict[int, float]:
    """The other's stars for films they love and the member has not seen or ruled out: highest first, then latest."""
    rows = slice(most)
    return dict(fetch(lambda: _loved_and_unseen(member, other)[rows]))


def _loved_and_unseen(member: Member, other: Member) -> QuerySet[Rating, tuple[int, float]]:
    loved = ratings_by(member, other).filter(stars__gte=LIKED).exclude(film__in=member.dismissals.values("film"))
    unseen = loved.exclude(film__in=member.ratings.values("film")).exclude(film__in=member.viewings.values("film"))
    ordered = unseen.order_by("-stars", F("rated_at").desc(nulls_last=True), "film")
    return ordered.values_list("film", "stars")


def _widest_first(pairs: Pairs) -> Pairs:
    """Of equal gaps, the film that I rated higher comes first."""
    return pairs[np.lexsort((-pairs["mine"], -gaps(pairs)))]


def _with_films(*lists: Pairs) -> Sequence[list[RatedByBoth]]:
    films = {film.pk: film for film in films_in_order(np.concatenate(lists)["film"].tolist())}
    rows = [pairs[["film", "mine", "theirs"]].tolist() for pairs in lists]
    return [[RatedByBoth(films[pk], mine, theirs) for pk, mine, theirs in some if pk in films] for some in rows]


def _by_genre(pairs: Pairs) -> dict[str, Agreement]:
    films = by_genre(pairs["film"].tolist())
    commonest = sorted(films, key=lambda name: (-len(films[name]), name))[:MOST_GENRES]
    genres = {
        name: Agreement.of(pairs[np.searchsorted(pairs["film"], films[name])])
        for name in commonest
        if len(films[name]) >= FILMS_FOR_A_GENRE
    }
    return dict(sorted(genres.items(), key=lambda genre: (-genre[1].percent, genre[1].gap)))
