"""What a walk does on reaching each member, for a block of films."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import DTypeLike

from recommender.arrays import Flags, Floats, Ints, Sparse, cells_in, only, row_numbers, rows_or_empty, sigmoid
from recommender.walk.alike import AlikeRatings

Pace = Callable[[int], float]
"""How ready a walk is to stop at a similar film, on each step."""


def rising(step: int) -> float:
    """The paper's pace on step k, sigmoid(k/2)."""
    return float(sigmoid(step / 2))


def flat(step: int) -> float:
    return 1.0


@dataclass(frozen=True)
class Stops:
    """Tables of members × films. In the paper's symbols, for member v and film i:"""

    rated: Flags
    """Whether v rated i."""
    likeness: Floats
    """max_j sim(i,j), over v's films j."""
    mean: Floats
    """The mean of what a walk that stops at v returns: r(v,i), or else r(v,j) drawn in proportion to sim(i,j)."""
    square: Floats
    """The mean of its square."""

    def chance(self, pace: float, members: Ints | slice) -> Floats:
        """The probability of stopping: 1 at a rater, else φ = `pace` · max_j sim(i,j)."""
        return np.maximum(pace * self.likeness[members], self.rated[members])

    def columns(self, at: Ints) -> Self:
        if np.array_equal(at, np.arange(self.rated.shape[1])):
            return self
        return type(self)(*(getattr(self, field.name).take(at, axis=1) for field in fields(self)))


class StopFinder:
    """`find_stops` for block after block of about `width` films, on the same ratings."""

    def __init__(self, ratings: Sparse, width: int, precision: DTypeLike) -> None:
        self._alike = AlikeRatings(ratings, width, precision)

    def stops(self, films: Ints, similarity: Sparse, hidden_member: int | None = None) -> Stops:
        direct = rows_or_empty(self._alike.by_film, films)
        cells = direct.indices, row_numbers(direct)
        return _stops(self._alike.tables(similarity), cells, direct.data, hidden_member)


def _stops(alike: Floats, cells: tuple[Ints, Ints], stars: Floats, hidden_member: int | None) -> Stops:
    """From the tables of similar films, and the ratings of the films themselves."""
    (likeness, mean, square), shown = alike, cells[0] != hidden_member
    cells, stars, rated = (cells[0][shown], cells[1][shown]), stars[shown], np.zeros(alike[0].shape, bool)
    rated[cells], mean[cells], square[cells] = True, stars, stars**2
    return Stops(rated, likeness, mean, square)


def find_stops(ratings: Sparse, films: Ints, similarity: Sparse, hidden_member: int | None = None) -> Stops:
    """The stops for distinct `films`, given their rows of the similarity matrix.

    For `hidden_member`, each film is treated as not yet rated. The tables have the precision of `similarity`.
    """
    is_useful = np.zeros(max(ratings.shape[1], similarity.shape[1], int(films.max(initial=0)) + 1), bool)
    is_useful[similarity.indices] = is_useful[films] = True
    useful = only(ratings, is_useful.take(ratings.indices))
    alike = AlikeRatings(useful, max(1, len(films)), similarity.dtype).tables(similarity)
    return _stops(alike, *cells_in(useful, films), hidden_member)
