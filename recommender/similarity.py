"""How alike two films are, going by the members who rated both."""

import numpy as np
from scipy.sparse import vstack

from recommender.arrays import (
    Ints,
    Sparse,
    batches,
    greatest,
    only,
    ratio,
    row_numbers,
    row_sizes,
    sigmoid,
    with_values,
)

BLOCK_PAIRS = 4_000_000


class FilmSimilarity:
    """TrustWalker's similarity (Jamali and Ester 2009), computed for a block of films at a time.

    With C the members who rated both films, and d a rating less its member's mean:

        corr(i,j) = Σ_C d(u,i) d(u,j) / sqrt(Σ_C d(u,i)² · Σ_C d(u,j)²)
        sim(i,j)  = sigmoid(|C|/2) · max(corr(i,j), 0)
    """

    def __init__(self, ratings: Sparse) -> None:
        member = row_numbers(ratings)
        means = ratio(np.bincount(member, ratings.data, ratings.shape[0]), row_sizes(ratings))
        deviations = ratings.data - means[member]
        deviations[np.abs(deviations) < 1e-9] = 0  # rounding noise would correlate perfectly
        self._by_member = with_values(ratings, deviations)
        self._by_film = self._by_member.T.tocsr()
        self._rated = with_values(ratings, np.ones(ratings.nnz, complex))
        self._squares = with_values(ratings, 1 + 1j * deviations**2)

    def rows(self, films: Ints) -> Sparse:
        """`films` × all films: the positive similarities. A film is not counted as like itself."""
        block = self._by_film[films]
        # The real part counts C, and is never 0, so both products have the same entries in the same order.
        own = with_values(block, 1 + 1j * block.data**2) @ self._rated
        other = with_values(block, np.ones(block.nnz, complex)) @ self._squares
        factor = ratio(sigmoid(own.data.real / 2), np.sqrt(own.data.imag * other.data.imag))
        similarity = (block @ self._by_member).multiply(with_values(own, factor)).tocsr()
        return only(similarity, (similarity.data > 1e-12) & (similarity.indices != films[row_numbers(similarity)]))

    def table(self, keep: int) -> Sparse:
        """Films × films in single precision, with each film's `keep` greatest similarities."""
        film_count = self._by_film.shape[0]
        raters = with_values(self._by_film, np.ones(self._by_film.nnz))
        pairs = np.minimum(raters @ row_sizes(self._by_member), film_count)
        parts = [greatest(self.rows(films), keep).astype(np.float32) for films in batches(pairs, BLOCK_PAIRS)]
        return vstack(parts, format="csr")
