from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints, Sparse, entries_of, positions, ratio, sparse, with_values
from recommender.biases import fit_biases
from recommender.data import Scale
from recommender.similarity import FilmSimilarity

ENTRY = np.dtype([("source", "<i4"), ("target", "<i4"), ("value", "<f4")])
Entries: TypeAlias = NDArray[np.void]
"""Ratings (member, film, stars) or links (truster, trusted, weight), of the type `ENTRY`."""

FILM = np.dtype([("raters", "<i4"), ("average", "<f4"), ("bias", "<f4")])

SIMILARITY_BUDGET = 32_000_000
"""The most similarities kept. Up to 5,600 rated films that is all of them; beyond, each film's greatest."""

_MATRICES = ("ratings", "links", "similarity")
_PARTS = ("data", "indices", "indptr")


@dataclass(frozen=True)
class Snapshot:
    """Every table ends in an empty row, which stands for any member or film that came later."""

    ratings: Sparse
    links: Sparse
    similarity: Sparse
    films: NDArray[np.void]
    mean: float
    scale: Scale

    @classmethod
    def build(cls, ratings: Entries, links: Entries, scale: Scale, budget: int = SIMILARITY_BUDGET) -> Self:
        members = int(max(ids.max(initial=0) for ids in (ratings["source"], links["source"], links["target"]))) + 2
        stars = matrix_of(ratings, (members, int(ratings["target"].max(initial=0)) + 2))
        precise = with_values(stars, stars.data.astype(np.float64))
        biases = fit_biases(precise)
        films = np.zeros(stars.shape[1], FILM)
        films["raters"] = np.bincount(stars.indices, minlength=len(films))
        films["average"] = ratio(np.bincount(stars.indices, stars.data, len(films)), films["raters"], np.nan)
        films["bias"] = biases.films
        return cls(
            ratings=stars,
            links=matrix_of(links, (members, members)),
            similarity=FilmSimilarity(precise).table(keep=budget // max(1, int(np.count_nonzero(films["raters"])))),
            films=films,
            mean=biases.mean if stars.nnz else sum(scale) / 2,
            scale=scale,
        )

    def film_rows(self, films: Ints) -> Ints:
        return np.minimum(films, len(self.films) - 1)

    def arrays(self) -> Iterator[tuple[str, NDArray[Any]]]:
        """The snapshot as named plain arrays, for `numpy.save`."""
        yield "films", self.films
        yield "scalars", np.array([self.mean, *self.scale])
        for name in _MATRICES:
            for part in _PARTS:
                yield f"{name}.{part}", getattr(getattr(self, name), part)

    @classmethod
    def from_arrays(cls, load: Callable[[str], NDArray[Any]]) -> Self:
        """The reverse of `arrays`. Memory-mapped arrays are used as they are."""
        films = load("films")
        mean, low, high = load("scalars").tolist()
        matrices = {}
        for name in _MATRICES:
            data, indices, indptr = (load(f"{name}.{part}") for part in _PARTS)
            rows = len(indptr) - 1
            matrices[name] = csr_array((data, indices, indptr), shape=(rows, rows if name == "links" else len(films)))
        return cls(films=films, mean=mean, scale=Scale(low, high), **matrices)


def matrix_of(entries: Entries, shape: tuple[int, int]) -> Sparse:
    return sparse(entries["source"], entries["target"], entries["value"], shape)


def current_entries(stored: Sparse, members: Ints, changed: Ints, recent: Entries) -> tuple[Ints, Ints, Floats]:
    """The rows of distinct `members`, as in `entries_of`. Those of the `changed` come from `recent` instead."""
    empty_row = stored.shape[0] - 1
    old = entries_of(stored, np.where(positions(members, changed) >= 0, empty_row, np.minimum(members, empty_row)))
    at = positions(recent["source"], members)
    new = at[at >= 0], recent["target"][at >= 0], recent["value"][at >= 0]
    rows, columns, values = (np.concatenate(pair) for pair in zip(old, new, strict=True))
    return rows, columns, values
