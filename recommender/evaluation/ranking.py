"""Whose picks are scored, and against which films."""

import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats
from recommender.data import Scale
from recommender.errors import InputError
from recommender.evaluation.ratings import Ratings, tickets
from recommender.models.base import check_top

Liked = dict[Hashable, set[Hashable]]


@dataclass(frozen=True, kw_only=True)
class Ranking:
    top: int = 10
    liked: float | None = None
    """The least rating that counts as liked. By default, see `usual_liked`."""
    members: int | None = 2000
    """The most members to rank films for in each split, drawn at random. None ranks for all, and 0 for nobody."""

    def __post_init__(self) -> None:
        check_top(self.top)
        if self.liked is not None and not math.isfinite(self.liked):
            raise InputError(f"The least liked rating must be a finite number, not {self.liked}.")
        if self.members is not None and self.members < 0:
            raise InputError(f"The number of members to rank for must be at least 0, not {self.members}.")

    def sample(self, liked: Liked, seed: str) -> Liked:
        members = list(liked)
        # A draw of its own: the plain seed also decides which members are hidden.
        drawn = np.argsort(tickets(f"{seed}:ranking", members), kind="stable")[: self.members]
        return {members[n]: liked[members[n]] for n in np.sort(drawn)}


def usual_liked(stars: Floats, scale: Scale) -> float:
    """The lowest rating in use in the top quarter of the scale: 3.5 on 0.5-4, and 4 on 1-5."""
    return float(stars[stars >= scale.liked_from].min(initial=scale.high))


def films_by_member(ratings: Ratings) -> Liked:
    films: Liked = defaultdict(set)
    for member, film in ratings.pairs():
        films[member].add(film)
    return films
