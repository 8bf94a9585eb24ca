"""The linear algebra behind the blend's factors."""

from typing import Any

import numpy as np

from recommender.arrays import Floats, Sparse, ratio, row_dots, row_numbers, with_values

COLD_STEPS, WARM_STEPS = 8, 1
SPARE_DIRECTIONS = 8
SOLVER_STEPS = 3


def leading_basis(matrix: Any, count: int, start: Floats | None = None) -> Floats:
    """Rows × `count`: the leading left singular vectors, by subspace iteration (Halko, Martinsson and Tropp 2011).

    `start` is the answer for a similar matrix. Directions past the rank are 0.
    """
    random = np.random.default_rng(0)
    basis = random.standard_normal((matrix.shape[0], count + SPARE_DIRECTIONS), np.float32) if start is None else start
    for _ in range(COLD_STEPS if start is None else WARM_STEPS):
        basis = matrix @ (matrix.T @ basis)
        energy, turn = _principal(basis)
        basis = basis @ (turn * ratio(1, np.sqrt(energy))).astype(np.float32)
    return np.ascontiguousarray(basis[:, :count])


def softened(matrix: Sparse, damping: float) -> Sparse:
    """Each entry over the roots of its damped row and column sums, so that the busiest do not take over."""
    rows, columns = ((matrix.sum(axis=axis) + damping) ** -0.5 for axis in (1, 0))
    return with_values(matrix, (matrix.data * rows[row_numbers(matrix)] * columns[matrix.indices]).astype(np.float32))


def _principal(vectors: Floats) -> tuple[Floats, Floats]:
    energy, turn = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    return np.where(energy > 1e-9 * energy[-1], energy, 0)[::-1], turn[:, ::-1]


def gram(matrix: Sparse) -> Floats:
    """The dense table of products between columns."""
    return (matrix.T @ matrix).toarray()


def unit_rows(vectors: Floats) -> Floats:
    return vectors * ratio(np.float32(1), np.sqrt(_dots(vectors, vectors)))


def ridge(targets: Sparse, weights: Floats, vectors: Floats, damping: float) -> Floats:
    """For each row, the x that minimises Σ_j weight_j (target_j - x·vectors_j)² + damping |x|².

    All rows take a few conjugate-gradient steps together, which is close enough with this much damping.
    """
    rows = row_numbers(targets)
    remainder = with_values(targets, targets.data * weights) @ vectors
    solution, direction, size = np.zeros_like(remainder), remainder.copy(), _dots(remainder, remainder)
    for _ in range(SOLVER_STEPS):
        image = with_values(targets, weights * row_dots(direction, rows, vectors, targets.indices)) @ vectors
        image += damping * direction
        step = size / (_dots(direction, image) + 1e-12)
        solution += step * direction
        remainder -= step * image
        before, size = size, _dots(remainder, remainder)
        direction *= size / (before + 1e-12)
        direction += remainder
    return solution


def _dots(left: Floats, right: Floats) -> Floats:
    return np.einsum("ij,ij->i", left, right)[:, None]
