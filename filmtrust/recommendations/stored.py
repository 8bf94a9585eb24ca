"""Records in the snapshot storage: a file each, mapped into memory and shared between processes."""

import os
from collections.abc import Iterator
from mmap import ACCESS_READ, mmap
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.core.files import File
from django.core.files.storage import Storage, storages

from recommender.storage import from_bytes, pieces_of

Record = TypeVar("Record")
SUFFIX = ".arrays"


class LostError(OSError):
    """A stored record is missing or damaged."""


class _Content(File):  # type: ignore[type-arg]
    def chunks(self, chunk_size: int | None = None) -> Iterator[Any]:
        return pieces_of(self.file)


def storage() -> Storage:
    return storages["snapshots"]


def path(key: UUID) -> str:
    return storage().path(f"{key}{SUFFIX}")


def write(record: Any, *, durably: bool = False) -> UUID:
    """Under a new key, so that no two writers ever meet. If the disk is full, nothing is left on it."""
    key = uuid4()
    try:
        storage().save(f"{key}{SUFFIX}", _Content(record, SUFFIX))
        if durably:
            with storage().open(f"{key}{SUFFIX}") as saved:
                os.fsync(saved.fileno())
    except OSError:
        delete(key)
        raise
    return key


def read(kind: type[Record], key: UUID) -> Record:
    try:
        with storage().open(f"{key}{SUFFIX}") as file:
            return from_bytes(kind, mmap(file.fileno(), 0, access=ACCESS_READ))
    except (FileNotFoundError, ValueError) as error:
        raise LostError(str(key)) from error


def keys() -> set[UUID]:
    names = storage().listdir("")[1] if storage().exists("") else []
    return {UUID(name.removesuffix(SUFFIX)) for name in names if name.endswith(SUFFIX)}


def delete(key: UUID) -> None:
    storage().delete(f"{key}{SUFFIX}")
