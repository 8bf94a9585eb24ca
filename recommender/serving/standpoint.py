from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import numpy as np

from recommender.arrays import lookup
from recommender.serving.circle import CIRCLE_SIZE, Circle
from recommender.serving.entourage import Entourage
from recommender.serving.entries import Recent, renumbered
from recommender.serving.genres import GenreTrust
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


@dataclass(frozen=True)
class Standpoint:
    """All that it takes, with a snapshot, to score any film for one member."""

    method: str
    circle: Circle
    entourage: Entourage
    ratings: Recent
    shelf: Shelf
    """The films in those ratings that the snapshot lacks."""
    genre_trust: GenreTrust

    @classmethod
    def of(cls, view: View, method: Method = Method.BLEND, circle_size: int = CIRCLE_SIZE) -> Self:
        circle, entourage = Circle.gather(view, circle_size), Entourage.gather(view)
        recent = view.recent_ratings(np.union1d(circle.members, entourage.people))
        films = recent.entries["target"]
        later = np.unique(films[lookup(films, view.snapshot.shelf.ids) < 0])
        shelf = Shelf(later, view.fetch_tags(later), view.fetch_labels(later))
        ratings = renumbered(recent.entries, numbers_on([view.snapshot.shelf, shelf], films))
        genre_trust = view.genre_trust.among(view.friends.indices)
        return cls(method, circle, entourage, Recent(recent.members, ratings), shelf, genre_trust)
