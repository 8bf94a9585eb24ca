"""How alike two films are, going by the members who rated both."""

import numpy as np
from scipy.sparse import vstack

from recommender.arrays import (
    Flags,
    Ints,
    Sparse,
    batches,
    greatest,
    marked,
    only,
    pattern,
    row_numbers,
    row_sizes,
    sigmoid,
    with_values,
)
from recommender.overlap import Overlaps, deviations

CACHE_PAIRS = 150_000
BLOCK_PAIRS = 4_000_000


class FilmSimilarity:
    """TrustWalker's similarity (Jamali and Ester 2009), computed for a block of films at a time.

    With C the members who rated both films, and d a rating less its member's mean:

        corr(i,j) = Σ_C d(u,i) d(u,j) / sqrt(Σ_C d(u,i)² · Σ_C d(u,j)²)
        sim(i,j)  = sigmoid(|C|/2) · max(corr(i,j), 0)

    Without `damped`, the sigmoid is left out. With `among`, j is only one of the films that it marks.
    """

    def __init__(self, ratings: Sparse, damped: bool = True, among: Flags | None = None) -> None:
        self._overlaps, self._damped = Overlaps(deviations(ratings).T.tocsr(), among), damped
        # A film's work: its raters' ratings, and a little for its row of scratch space. The last is for -1.
        self._costs = np.append(pattern(ratings).T @ row_sizes(ratings), 0) + ratings.shape[1] / 50

    def rows(self, films: Ints) -> Sparse:
        """`films` × all films: the positive similarities. A film is not counted as like itself."""
        return vstack([self._rows(films[at]) for at in batches(self._costs[films], CACHE_PAIRS)], format="csr")

    def table(self, keep: int, part: int = 0, parts: int = 1) -> Sparse:
        """Films × films in single precision, with each film's `keep` greatest similarities, or a part of its rows."""
        runs = batches(self._costs[:-1], BLOCK_PAIRS)
        runs = runs[part * len(runs) // parts : (part + 1) * len(runs) // parts]
        rows = [greatest(self.rows(films), keep).astype(np.float32) for films in runs]
        return vstack(rows, format="csr") if rows else marked([], len(self._costs) - 1)

    def _rows(self, films: Ints) -> Sparse:
        entries, overlap = self._overlaps.around(films)
        similarity = overlap.cosine()
        alike = (similarity > 0) & (entries.indices != films[row_numbers(entries)])
        rows = only(with_values(entries, similarity), alike)
        if self._damped:
            rows.data *= sigmoid(overlap.sum().compress(alike) / 2)
        return rows
