from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Ints, Sparse, only, positions, ratio, row_numbers, with_values
from recommender.biases import fit_biases
from recommender.blend.guard import vouched_members
from recommender.blend.seeds import seed_members
from recommender.data import Scale
from recommender.serving.entries import ENTRY, Entries, matrix_of
from recommender.serving.site_blend import SiteBlend
from recommender.similarity import FilmSimilarity
from recommender.work import one_blas_thread

FILM = np.dtype([("raters", "<i4"), ("average", "<f4"), ("bias", "<f4")])

SIMILARITY_BUDGET = 32_000_000
"""The most similarities kept. Up to 5,600 rated films that is all of them; beyond, each film's greatest."""

_NO_ENTRIES, _NOBODY = np.empty(0, ENTRY), np.empty(0, np.int32)


@dataclass(frozen=True)
class Snapshot:
    """Every table ends in an empty row, which stands for any member or film that came later."""

    ratings: Sparse
    links: Sparse
    similarity: Sparse
    films: NDArray[np.void]
    mean: float
    scale: Scale
    blend: SiteBlend

    @classmethod
    @one_blas_thread()
    def build(
        cls,
        ratings: Entries,
        links: Entries,
        scale: Scale,
        *,
        evidence: Entries = _NO_ENTRIES,
        admins: Ints = _NOBODY,
        unchecked: Ints = _NOBODY,
        budget: int = SIMILARITY_BUDGET,
    ) -> Self:
        """`evidence` holds the links that came with no level.

        Vouching starts from the `admins` and from the network's own seeds, which are never among the `unchecked`.
        """
        ids = (ratings["source"], links["source"], links["target"], evidence["source"], evidence["target"], admins)
        members = int(max(some.max(initial=0) for some in ids)) + 2
        stars = matrix_of(ratings, (members, int(ratings["target"].max(initial=0)) + 2))
        follows = matrix_of(links, (members, members))
        checked = (positions(follows.indices, unchecked) < 0) & (positions(row_numbers(follows), unchecked) < 0)
        seeds = np.union1d(admins, seed_members(only(follows, checked), stars))
        vouched = vouched_members(follows, seeds, stars)

        precise = with_values(stars, stars.data.astype(np.float64))
        biases = fit_biases(precise)
        films = np.zeros(stars.shape[1], FILM)
        films["raters"] = np.bincount(stars.indices, minlength=len(films))
        films["average"] = ratio(np.bincount(stars.indices, stars.data, len(films)), films["raters"], np.nan)
        films["bias"] = biases.films
        return cls(
            ratings=stars,
            links=follows,
            similarity=FilmSimilarity(precise).table(keep=budget // max(1, int(np.count_nonzero(films["raters"])))),
            films=films,
            mean=biases.mean if stars.nnz else sum(scale) / 2,
            scale=scale,
            blend=SiteBlend.fit(stars, follows, matrix_of(evidence, follows.shape), vouched, scale),
        )

    def film_rows(self, films: Ints) -> Ints:
        return np.minimum(films, len(self.films) - 1)
