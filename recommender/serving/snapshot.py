from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints, Sparse
from recommender.data import Scale
from recommender.serving.shelf import Shelf
from recommender.serving.site_blend import SiteBlend

LEAST_AUDIENCE = 5
"""With fewer raters, who watches a film is chance, and could point to one person's ratings."""


@dataclass(frozen=True)
class Snapshot:
    """Every table ends in an empty row, which stands for any member or film that came later."""

    shelf: Shelf
    """The films that anyone has rated. Tables go by their numbers here."""
    ratings: Sparse
    """The members' alone."""
    links: Sparse
    similarity: Sparse
    films: NDArray[np.void]
    ranked: Ints
    """The films' numbers, from the best pick for someone of whom nothing is known."""
    mean: float
    scale: Scale
    blend: SiteBlend

    def film_rows(self, numbers: Ints) -> Ints:
        return np.minimum(numbers, len(self.films) - 1)

    def by_row(self, ratings: Sparse) -> Sparse:
        """The same entries, with the rows of the tables of films as columns."""
        shape = ratings.shape[0], len(self.films)
        return csr_array((ratings.data, self.film_rows(ratings.indices), ratings.indptr), shape)

    def audiences(self, numbers: Ints) -> Floats:
        """Films × factors, of length 1: close for films that the same people watch, and 0 for the little rated."""
        rows = self.film_rows(numbers)
        raters = self.films["members"]["raters"][rows] + self.films["background"]["raters"][rows]
        audiences: Floats = self.blend.crowd.position[rows] * (raters >= LEAST_AUDIENCE)[:, None]
        return audiences

    @cached_property
    def by_fame(self) -> tuple[Ints, Ints]:
        """The films' numbers from the most rated, and how many raters of either kind each has."""
        raters = (self.films["members"]["raters"] + self.films["background"]["raters"])[:-1]
        order = np.argsort(-raters, kind="stable")
        return order, raters[order]

    def best_known(self, least: int) -> Ints:
        """The ids of the films with at least so many raters, from the most rated."""
        numbers, raters = self.by_fame
        return self.shelf.ids[numbers[: np.count_nonzero(raters >= least)]]
