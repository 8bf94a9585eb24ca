"""Turns nested records into named plain arrays and back, so that nothing is ever pickled."""

import json
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from mmap import mmap
from typing import Any, TypeVar, get_type_hints
from zlib import crc32

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.arrays import Arrays, Sparse

Record = TypeVar("Record")
ALIGNMENT = 16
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


def pieces_of(record: Any) -> Iterator[bytes | memoryview]:
    """A line of JSON that lists the record's arrays, their contents, and a checksum. Large arrays are not copied."""
    arrays = flatten(record, "")
    listing = {name: (dtype_to_descr(array.dtype), array.shape) for name, array in arrays.items()}
    contents = (array.ravel().view(np.uint8).data for array in arrays.values())
    parts: list[bytes | memoryview] = [json.dumps(listing, separators=(",", ":")).encode() + b"\n", *contents]
    checksum = 0
    for part in parts:
        padding = bytes(-len(part) % ALIGNMENT)
        checksum = crc32(padding, crc32(part, checksum))
        yield part
        yield padding
    yield checksum.to_bytes(4)


def to_bytes(record: Any) -> bytes:
    return b"".join(pieces_of(record))


def from_bytes(kind: type[Record], data: bytes | mmap) -> Record:
    """Its arrays are views of `data`. If that is damaged or lacks a field, it raises ValueError."""
    if len(data) < 4 or crc32(memoryview(data)[:-4]) != int.from_bytes(data[-4:]):
        raise ValueError("The checksum is wrong.")
    arrays, start = {}, data.find(b"\n") + 1
    for name, (description, shape) in json.loads(data[:start]).items():
        start += -start % ALIGNMENT
        arrays[name] = np.ndarray(shape, descr_to_dtype(description), data, start)
        start += arrays[name].nbytes
    try:
        record: Record = restore(kind, "", arrays.__getitem__)
    except KeyError as error:
        raise ValueError(f"It was written by a version that had no {error}.") from None
    return record


@cache
def _parts(kind: Any) -> dict[str, Any]:
    """The fields of a dataclass or named tuple, with their types."""
    names = [field.name for field in fields(kind)] if is_dataclass(kind) else getattr(kind, "_fields", ())
    return {name: get_type_hints(kind)[name] for name in names}
