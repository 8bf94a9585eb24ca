from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import vstack

from recommender.arrays import Flags, Floats, Ints, Sparse, lookup, only, positions, ratio, row_numbers, with_values
from recommender.biases import fit_biases
from recommender.blend.guard import vouched_members
from recommender.blend.seeds import seed_members
from recommender.blend.tags import no_tags
from recommender.data import Scale
from recommender.serving.entries import ENTRY, Entries, matrix_of, renumbered
from recommender.serving.labels import FetchLabels, no_labels
from recommender.serving.shelf import FetchTags, Shelf
from recommender.serving.site_blend import SiteBlend
from recommender.similarity import FilmSimilarity
from recommender.work import one_blas_thread

RATED = np.dtype([("raters", "<i4"), ("average", "<f4")])
FILM = np.dtype([("members", RATED), ("background", RATED), ("bias", "<f4")])

SIMILARITY_BUDGET = 32_000_000
"""The most similarities kept. Up to 5,600 rated films that is all of them; beyond, each film's greatest."""
BACKGROUND_SHARE = 0.25
"""Of that budget, what is kept where background ratings outnumber the members'."""
LIKELY_FILMS = 500
"""How many of the background's best-known films are ready to be compared before any member has rated them."""
LEAST_AUDIENCE = 5
"""With fewer raters, who watches a film is chance, and could point to one person's ratings."""

_NO_ENTRIES, _NOBODY = np.empty(0, ENTRY), np.empty(0, np.int32)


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
    def build(
        cls,
        ratings: Entries,
        links: Entries,
        scale: Scale,
        *,
        background: Entries = _NO_ENTRIES,
        fetch_tags: FetchTags = no_tags,
        fetch_labels: FetchLabels = no_labels,
        evidence: Entries = _NO_ENTRIES,
        admins: Ints = _NOBODY,
        unchecked: Ints = _NOBODY,
        budget: int = SIMILARITY_BUDGET,
    ) -> Self:
        """`evidence` holds the links that came with no level. The `background`'s raters are numbered apart, from 0.

        Vouching starts from the `admins` and from the network's own seeds, which are never among the `unchecked`.
        """
        ids = (ratings["source"], links["source"], links["target"], evidence["source"], evidence["target"], admins)
        members = int(max(some.max(initial=0) for some in ids)) + 2
        rated = np.union1d(ratings["target"], background["target"])
        stars = _by_number(ratings, members, rated)
        outside = _by_number(background, int(background["source"].max(initial=-1)) + 1, rated)
        follows = matrix_of(links, (members, members))
        checked = (positions(follows.indices, unchecked) < 0) & (positions(row_numbers(follows), unchecked) < 0)
        seeds = np.union1d(admins, seed_members(only(follows, checked), stars))
        vouched = vouched_members(follows, seeds, stars)

        pooled = vstack([stars, outside], format="csr")
        precise = with_values(pooled, pooled.data.astype(np.float64))
        biases = fit_biases(precise)
        films = np.zeros(stars.shape[1], FILM)
        films["members"], films["background"], films["bias"] = _rated(stars), _rated(outside), biases.films
        keep = int(budget * (BACKGROUND_SHARE if outside.nnz > stars.nnz else 1)) // max(1, len(rated))
        tags = fetch_tags(rated)
        by_row = np.pad(tags, ((0, 1), (0, 0)))
        return cls(
            shelf=Shelf(rated, tags, fetch_labels(rated)),
            ratings=stars,
            links=follows,
            similarity=FilmSimilarity(precise, among=_comparable(films)).table(keep),
            films=films,
            mean=biases.mean if pooled.nnz else sum(scale) / 2,
            scale=scale,
            blend=SiteBlend.fit(pooled, follows, matrix_of(evidence, follows.shape), vouched, by_row, scale),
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


def _by_number(ratings: Entries, raters: int, films: Ints) -> Sparse:
    return matrix_of(renumbered(ratings, lookup(ratings["target"], films)), (raters, len(films) + 1))


def _rated(ratings: Sparse) -> NDArray[np.void]:
    films = np.zeros(ratings.shape[1], RATED)
    films["raters"] = np.bincount(ratings.indices, minlength=len(films))
    films["average"] = ratio(np.bincount(ratings.indices, ratings.data, len(films)), films["raters"], np.nan)
    return films


def _comparable(films: NDArray[np.void]) -> Flags:
    """A film is only ever compared with ones that members have rated, so the rest need no column of similarities."""
    wanted: Flags = films["members"]["raters"] > 0
    wanted[np.argsort(-films["background"]["raters"], kind="stable")[:LIKELY_FILMS]] = True
    return wanted
