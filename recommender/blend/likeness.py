"""How the best-known films go together: who rates one above expectation, and what they make of the others."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.arrays import Floats, Ints, Sparse, batches, entries_of, only, positions, row_sizes, with_values
from recommender.blend.factors import gram, leading_basis, ridge
from recommender.blend.tally import Tally

FILMS = 1024
"""A fixed number, so the table does not grow with the site. Rarer films have too few raters in common."""
THEMES = 16


@dataclass(frozen=True)
class Likeness:
    slots: Ints
    """Each film's row in the tables, or -1."""
    table: Floats
    """Slots × slots × (covariance, shrunk positive correlation squared, overlap of audiences cubed)."""
    themes: Floats
    """Slots × `THEMES`: a low-rank root of the covariance, with a last row of 0."""

    @classmethod
    def fit(cls, residuals: Sparse, weights: Floats, counts: Floats, variance: float) -> Self:
        known = np.argsort(-counts, kind="stable")[: min(FILMS, max(1, np.count_nonzero(counts)))]
        slots = positions(np.arange(len(counts)), known)
        roots = with_values(residuals, np.sqrt(weights))
        weighted = with_values(residuals, roots.data * residuals.data)
        products, shared = (gram(_slotted(matrix, slots, len(known))) for matrix in (weighted, roots))
        spread = (shared.diagonal() + 10) ** -0.5
        np.fill_diagonal(products, 0)
        np.fill_diagonal(shared, 0)
        covariance, overlap = (table * spread * spread[:, None] for table in (products, shared))
        correlation = np.maximum(products, 0) / ((shared + 30) * variance)
        table = np.stack([covariance, correlation**2, overlap**2 * overlap], axis=2).astype(np.float32)

        basis = leading_basis(covariance, 2 * THEMES)
        energy, turn = np.linalg.eigh(basis.T @ covariance @ basis)
        themes = basis @ turn[:, -THEMES:] * np.sqrt(np.maximum(energy[-THEMES:], 0))
        return cls(slots, table, np.pad(themes, ((0, 1), (0, 0))).astype(np.float32))

    def slotted(self, residuals: Sparse) -> Sparse:
        """Members × slots."""
        return _slotted(residuals, self.slots, len(self.themes))

    def leanings(self, slotted: Sparse, noise: Floats) -> Floats:
        """Members × `THEMES`."""
        return ridge(slotted, np.repeat(np.exp(-noise / 2), row_sizes(slotted)), self.themes, 1.0)

    def features(self, slotted: Sparse, members: Ints, films: Ints) -> Floats:
        """6 × pairs: three weighted means of the member's residuals on other films, and how much they rest on."""
        features = np.zeros((6, len(members)), np.float32)
        known = np.flatnonzero(self.slots[films] >= 0)
        for batch in batches(row_sizes(slotted)[members[known]], 200_000):
            at = known[batch]
            pair, other, residuals = entries_of(slotted, members[at])
            cells = (self.slots[films[at]] * len(self.table))[pair] + other
            tally = Tally(pair, len(at))
            for n, weights in enumerate(self.table.reshape(-1, 3).take(cells, axis=0).T):
                total = tally.sum(np.abs(weights))
                features[n, at] = tally.sum(weights * residuals) / (total + (0.1, 0.05, 0.05)[n])
                features[3 + n, at] = np.log1p(10 * total)
        return features


def _slotted(matrix: Sparse, slots: Ints, width: int) -> Sparse:
    kept = only(matrix, slots[matrix.indices] >= 0)
    return type(matrix)((kept.data, slots[kept.indices], kept.indptr), shape=(matrix.shape[0], width))
