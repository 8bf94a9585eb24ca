"""Turns nested records into named plain arrays and back, so that nothing is ever pickled."""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, get_type_hints

import numpy as np
from numpy.lib.format import dtype_to_descr
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.arrays import Arrays, Sparse

Record = TypeVar("Record")
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def flatten(value: Any, name: str) -> Arrays:
    """Takes arrays, numbers, sparse matrices, and dataclasses or named tuples of these."""
    parts = _SPARSE_PARTS if isinstance(value, csr_array) else _parts(value.__class__)
    if not parts:
        return {name: np.asarray(value)}
    return {key: array for part in parts for key, array in flatten(getattr(value, part), f"{name}.{part}").items()}


def restore(kind: Any, name: str, load: Callable[[str], NDArray[Any]]) -> Any:
    """The reverse of `flatten`. Memory-mapped arrays are used as they are."""
    if kind == Sparse:
        data, indices, indptr, shape = (load(f"{name}.{part}") for part in _SPARSE_PARTS)
        return csr_array((data, indices, indptr), shape=tuple(shape))
    if parts := _parts(kind):
        return kind(**{part: restore(hint, f"{name}.{part}", load) for part, hint in parts.items()})
    return load(name).item() if kind in (bool, int, float, str) else load(name)


def to_bytes(record: Any) -> bytes:
    """A small record in one piece: a line of JSON that lists its arrays, then their contents."""
    arrays = flatten(record, "")
    header = {name: (dtype_to_descr(array.dtype), array.shape, array.nbytes) for name, array in arrays.items()}
    return b"".join([json.dumps(header).encode(), b"\n", *(array.tobytes() for array in arrays.values())])


def from_bytes(kind: type[Record], data: bytes) -> Record:
    header, _, contents = data.partition(b"\n")
    arrays, start = {}, 0
    for name, (description, shape, size) in json.loads(header).items():
        dtype = np.dtype(description if isinstance(description, str) else list(map(tuple, description)))
        arrays[name] = np.frombuffer(bytearray(contents[start : (start := start + size)]), dtype).reshape(shape)
    record: Record = restore(kind, "", arrays.__getitem__)
    return record


@cache
def _parts(kind: Any) -> dict[str, Any]:
    """The fields of a dataclass or named tuple, with their types."""
    names = [field.name for field in fields(kind)] if is_dataclass(kind) else getattr(kind, "_fields", ())
    return {name: get_type_hints(kind)[name] for name in names}
