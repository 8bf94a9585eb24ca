"""Array types, and small operations on sparse matrices that keep stored zeros (0 is a rating)."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

# The names are for the reader: numpy's stubs lose track of precision too often to check it.
Floats: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
Flags: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = csr_array[Any, tuple[int, int]]
Arrays: TypeAlias = dict[str, NDArray[Any]]

SEARCH_COST = 150
"""A binary search takes about as long as clearing this many cells of a table."""


def sigmoid(x: Any) -> Any:
    return 1 / (1 + np.exp(-x))


def ratio(top: Any, bottom: Any, otherwise: float = 0.0) -> Floats:
    """top / bottom, or `otherwise` where the divisor is 0."""
    out = np.full(np.broadcast(top, bottom).shape, otherwise, np.result_type(top, np.float32))
    np.divide(top, bottom, out=out, where=bottom != 0)
    return out


def sparse(rows: Ints, columns: Ints, values: Any, shape: tuple[int, int]) -> Sparse:
    """A matrix from its entries. Of repeated entries, the last is kept."""
    cells = rows.astype(np.int64) * shape[1] + columns
    order = np.argsort(cells, kind="stable")
    kept = order[np.diff(cells[order], append=-1) != 0]
    return _from_sorted(np.bincount(rows[kept], minlength=shape[0]), columns[kept], values[kept], shape)


def _from_sorted(counts: Ints, columns: Ints, values: Any, shape: tuple[int, int]) -> Sparse:
    starts = np.zeros(shape[0] + 1, np.int32)
    np.cumsum(counts, out=starts[1:])
    return csr_array((values, columns.astype(np.int32, copy=False), starts), shape=shape)


def marked(rows: Sequence[Ints], width: int) -> Sparse:
    """A row for each, with a 1 in each of its columns that is less than `width`."""
    rows = [np.unique(columns[columns < width]) for columns in rows]
    columns = np.concatenate([*rows, np.empty(0, np.int32)])
    return _from_sorted(
        np.fromiter(map(len, rows), int), columns, np.ones(len(columns), np.float32), (len(rows), width)
    )


def row_sizes(matrix: Sparse) -> Ints:
    return matrix.indptr[1:] - matrix.indptr[:-1]


def row_numbers(matrix: Sparse) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), row_sizes(matrix))


def row_of(matrix: Sparse, row: int) -> tuple[Ints, Floats]:
    """The columns and values stored in one row."""
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[span], matrix.data[span]


def rows_of(matrix: Sparse, rows: Any) -> Sparse:
    return matrix[rows]


def rows_or_empty(matrix: Sparse, rows: Ints) -> Sparse:
    """Some rows. One that the matrix lacks, such as -1, is empty."""
    known = np.flatnonzero((rows >= 0) & (rows < matrix.shape[0]))
    at, columns, values = entries_of(matrix, rows[known])
    return _from_sorted(np.bincount(known[at], minlength=len(rows)), columns, values, (len(rows), matrix.shape[1]))


def widened(matrix: Sparse, width: int) -> Sparse:
    """With empty columns added, if it has fewer than `width`."""
    if width <= matrix.shape[1]:
        return matrix
    return csr_array((matrix.data, matrix.indices, matrix.indptr), (matrix.shape[0], width))


def columns_of(matrix: Sparse, columns: Ints) -> Sparse:
    """Some distinct columns. One that the matrix lacks is empty."""
    wide: Any = widened(matrix, int(columns.max(initial=0)) + 1)
    return wide[:, columns]


def cells_in(matrix: Sparse, columns: Ints) -> tuple[tuple[Ints, Ints], Floats]:
    """The entries in some distinct columns, as ((row, position in `columns`), value). Quickest where they are few."""
    is_wanted = np.zeros(max(matrix.shape[1], int(columns.max(initial=0)) + 1), bool)
    is_wanted[columns] = True
    at = np.flatnonzero(is_wanted.take(matrix.indices))
    return (matrix.indptr.searchsorted(at, "right") - 1, positions(matrix.indices[at], columns)), matrix.data[at]


def entries_of(matrix: Sparse, rows: Ints) -> tuple[Ints, Ints, Floats]:
    """The entries of some rows, as (position in `rows`, column, value)."""
    starts = matrix.indptr[rows]
    sizes = matrix.indptr[rows + 1] - starts
    at = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    return np.repeat(np.arange(len(rows)), sizes), matrix.indices[at], matrix.data[at]


def with_values(matrix: Sparse, values: Any) -> Sparse:
    """The same pattern of entries, holding other values."""
    twin = copy(matrix)  # several times quicker than the constructor, which checks the pattern again
    twin.data = values
    return twin


def only(matrix: Sparse, keep: Flags) -> Sparse:
    """The stored entries for which `keep` is true."""
    at = np.flatnonzero(keep)
    counts = np.diff(np.searchsorted(at, matrix.indptr))
    return _from_sorted(counts, matrix.indices[at], matrix.data[at], matrix.shape)


def positions(wanted: Ints, among: Ints) -> Ints:
    """Where each of `wanted` stands in the distinct numbers `among`, or -1."""
    size = int(max(wanted.max(initial=0), among.max(initial=0))) + 1
    if SEARCH_COST * (len(wanted) + len(among)) < size:
        order = among.argsort()
        return np.append(order, -1)[lookup(wanted, among[order])]
    table = np.zeros(size, np.int16 if len(among) < 2**15 else np.int32)
    table[among] = np.arange(1, len(among) + 1)
    return table.take(wanted).astype(np.int32) - 1


def lookup(wanted: Ints, among: Ints) -> Ints:
    """As `positions`, for sorted numbers of any size."""
    if not len(among):
        return np.full(wanted.shape, -1)
    at = among.searchsorted(wanted)
    return np.where(among.take(at, mode="clip") == wanted, at, -1)


def blocks(count: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(start, start + size) for start in range(0, count, size))


def groups(keys: Ints) -> Iterator[tuple[int, Ints]]:
    """Each distinct key, with the positions that hold it."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, starts[1:]), strict=False)


def pattern(matrix: Sparse) -> Sparse:
    """1 for each stored entry."""
    return with_values(matrix, np.ones(matrix.nnz, np.float32))


def padded(matrix: Sparse, count: int = 1) -> Sparse:
    """With empty last rows and columns. The number -1 then finds one."""
    rows, columns = matrix.shape
    starts = np.pad(matrix.indptr, (0, count), mode="edge")
    return csr_array((matrix.data, matrix.indices, starts), (rows + count, columns + count))


def without(matrix: Sparse, others: Sparse) -> Sparse:
    """The non-zero entries at which `others` stores nothing."""
    return matrix - matrix.multiply(pattern(others)) if matrix.nnz else matrix


def values_at(matrix: Sparse, places: Sparse) -> Floats:
    """The non-negative `matrix`'s value at each entry of `places`, whose columns are sorted."""
    if not matrix.nnz:
        return np.zeros(places.nnz, np.float32)
    return (pattern(places) + matrix.multiply(pattern(places))).sorted_indices().data - 1


def row_shares(weights: Sparse) -> Sparse:
    """Each row scaled to sum to 1."""
    rows = row_numbers(weights)
    return with_values(weights, (weights.data / np.bincount(rows, weights.data)[rows]).astype(weights.dtype))


def greatest(matrix: Sparse, keep: int) -> Sparse:
    """Each row's `keep` greatest entries."""
    if matrix.nnz <= keep:
        return matrix
    kept = np.ones(matrix.nnz, bool)
    for row in np.flatnonzero(row_sizes(matrix) > keep):
        start, stop = matrix.indptr[row : row + 2]
        kept[start + np.argpartition(-matrix.data[start:stop], keep)[keep:]] = False
    return only(matrix, kept)


def heads_of(ranked: Ints, sizes: Ints, width: int) -> Sparse:
    """A row for each of `sizes`, with a 1 in that many of the `ranked` columns, from the first."""
    sizes = np.minimum(sizes, len(ranked))
    ranks = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return _from_sorted(sizes, ranked[ranks], np.ones(len(ranks), np.float32), (len(sizes), width))


def batches(costs: Floats, budget: float) -> list[Ints]:
    """The positions of `costs`, cut into runs that cost about `budget` each."""
    return np.split(np.arange(len(costs)), np.flatnonzero(np.diff(np.cumsum(costs) // budget)) + 1)


def row_dots(left: Floats, rows: Ints, right: Floats, columns: Ints) -> Floats:
    """`left[rows[n]] @ right[columns[n]]` for each n, in blocks that fit the cache."""
    if len(left) == 1:
        return right.take(columns, axis=0) @ left[0]
    dots = np.empty(len(rows), np.result_type(left, right))
    for block in blocks(len(rows), 100_000 // max(1, left.shape[1])):
        np.einsum("ij,ij->i", left.take(rows[block], axis=0), right.take(columns[block], axis=0), out=dots[block])
    return dots
