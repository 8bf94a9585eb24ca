from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Flags, Floats, Ints, Sparse, with_values
from recommender.data import Scale
from recommender.serving.averages import Averages
from recommender.serving.materials import Materials
from recommender.serving.shelf import Shelf
from recommender.serving.site_blend import SiteBlend
from recommender.similarity import FilmSimilarity
from recommender.work import one_blas_thread

SIMILARITY_BUDGET = 32_000_000
"""The most similarities kept. Up to 5,600 rated films that is all of them; beyond, each film's greatest."""
BACKGROUND_SHARE = 0.25
"""Of that budget, what is kept where background ratings outnumber the members'."""
LIKELY_FILMS = 500
"""How many of the background's best-known films are ready to be compared before any member has rated them."""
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
    mean: float
    scale: Scale
    blend: SiteBlend

    @classmethod
    @one_blas_thread()
    def build(cls, materials: Materials, budget: int = SIMILARITY_BUDGET) -> Self:
        stars, pooled, (films, mean) = materials.ratings, materials.pooled, Averages.of(materials)
        precise = with_values(pooled, pooled.data.astype(np.float64))
        keep = int(budget * (BACKGROUND_SHARE if materials.background.nnz > stars.nnz else 1)) // max(1, len(films) - 1)
        by_row = np.pad(materials.shelf.tags, ((0, 1), (0, 0)))
        return cls(
            shelf=materials.shelf,
            ratings=stars,
            links=materials.links,
            similarity=FilmSimilarity(precise, among=_comparable(films)).table(keep),
            films=films,
            mean=mean,
            scale=materials.scale,
            blend=SiteBlend.fit(
                pooled, materials.links, materials.evidence, materials.vouched, by_row, materials.scale
            ),
        )

    def film_rows(self, numbers: Ints) -> Ints:
        return np.minimum(numbers, len(self.films) - 1)

    def audiences(self, numbers: Ints) -> Floats:
        """Films × factors, of length 1: close for films that the same people watch, and 0 for the little rated."""
        rows = self.film_rows(numbers)
        raters = self.films["members"]["raters"][rows] + self.films["background"]["raters"][rows]
        audiences: Floats = self.blend.crowd.position[rows] * (raters >= LEAST_AUDIENCE)[:, None]
        return audiences

    def best_known(self, least: int) -> Ints:
        """The ids of the films with at least so many raters of either kind, from the most rated."""
        raters = (self.films["members"]["raters"] + self.films["background"]["raters"])[:-1]
        common = np.flatnonzero(raters >= least)
        return self.shelf.ids[common[np.argsort(-raters[common], kind="stable")]]


def _comparable(films: NDArray[np.void]) -> Flags:
    """A film is only ever compared with ones that members have rated, so the rest need no column of similarities."""
    wanted: Flags = films["members"]["raters"] > 0
    wanted[np.argsort(-films["background"]["raters"], kind="stable")[:LIKELY_FILMS]] = True
    return wanted
