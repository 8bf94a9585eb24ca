from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import numpy as np

from recommender.arrays import lookup
from recommender.serving.circle import CIRCLE_SIZE, Circle
from recommender.serving.entourage import Entourage, company_of
from recommender.serving.entries import Recent, renumbered
from recommender.serving.genres import GenreTrust
from recommender.serving.likings import Likings, Rater, likings_of
from recommender.serving.shelf import Shelf, numbers_on
from recommender.serving.view import View


class Method(StrEnum):
    """What a member's predictions are."""

    BLEND = "blend"
    TRUSTWALKER = "trustwalker"
    """The baseline answers where no walk returns."""
    NETWORK_ALONE = "network"
    """The same, and films that no walk returns for are never picked."""
    BASELINE = "baseline"

    @property
    def walks(self) -> bool:
        return self in (Method.TRUSTWALKER, Method.NETWORK_ALONE)


@dataclass(frozen=True)
class Standpoint:
    """All that it takes, with a snapshot, to score any film for one member."""

    owner: int
    method: str
    circle: Circle
    rater: Rater
    likings: Likings
    genre_trust: GenreTrust

    @classmethod
    def of(cls, view: View, method: Method = Method.BLEND, circle_size: int = CIRCLE_SIZE) -> Self:
        return cls.of_each([view], [method], [circle_size])[0]

    @classmethod
    def of_each(cls, views: Sequence[View], methods: Sequence[Method], circle_sizes: Sequence[int]) -> list[Self]:
        """Far quicker than one by one. The views share a snapshot."""
        company, around = company_of(views)
        circles = list(map(Circle.gather, views, circle_sizes))
        raters = [_rater(view, circles[at], Entourage.gather(view, company, at)) for at, view in enumerate(views)]
        return [
            cls(view.owner, method, circle, rater, likings, view.genre_trust.among(view.friends[0]))
            for view, method, circle, rater, likings in zip(
                views, methods, circles, raters, likings_of(views[0].snapshot, raters, around), strict=True
            )
        ]


def _rater(view: View, circle: Circle, entourage: Entourage) -> Rater:
    snapshot, owner = view.snapshot, np.array([view.owner])
    recent = view.recent_ratings(np.concatenate([owner, circle.members, entourage.people]))
    films = recent.entries["target"]
    later = np.unique(films[lookup(films, snapshot.shelf.ids) < 0])
    shelf = Shelf(later, view.fetch_tags(later), view.fetch_labels(later))
    ratings = Recent(recent.members, renumbered(recent.entries, numbers_on([snapshot.shelf, shelf], films)))
    return Rater(ratings.rows(snapshot.ratings, owner), entourage, ratings, shelf)
