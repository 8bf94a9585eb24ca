"""Turns nested records into named plain arrays and back, so that nothing is ever pickled."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, get_type_hints

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.arrays import Arrays, Sparse

Record = TypeVar("Record")
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def flatten(value: Any, name: str) -> Arrays:
    """Takes arrays, numbers, sparse matrices, and dataclasses or named tuples of these."""
    parts = _SPARSE_PARTS if isinstance(value, csr_array) else _field_names(type(value))
    if not parts:
        return {name: np.asarray(value)}
    return {key: array for part in parts for key, array in flatten(getattr(value, part), f"{name}.{part}").items()}


def restore(kind: type[Record] | Any, name: str, load: Callable[[str], NDArray[Any]]) -> Record | Any:
    """The reverse of `flatten`. Memory-mapped arrays are used as they are."""
    if kind == Sparse:
        data, indices, indptr, shape = (load(f"{name}.{part}") for part in _SPARSE_PARTS)
        return csr_array((data, indices, indptr), shape=tuple(shape))
    if parts := _field_names(kind):
        hints = get_type_hints(kind)
        return kind(**{part: restore(hints[part], f"{name}.{part}", load) for part in parts})
    return load(name).item() if kind in (bool, int, float) else load(name)


def _field_names(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind)) if is_dataclass(kind) else getattr(kind, "_fields", ())
