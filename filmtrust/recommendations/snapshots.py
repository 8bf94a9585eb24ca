"""Snapshots in storage: a folder of plain arrays each, mapped into memory and shared between processes."""

import io
import os
from functools import lru_cache
from typing import Any, cast
from uuid import UUID

import numpy as np
from django.core.files import File
from django.core.files.storage import Storage, storages
from django.db.models import QuerySet
from numpy.typing import NDArray

from filmtrust.ratings.models import STARS
from filmtrust.recommendations.models import Build
from recommender.arrays import Flags, Floats, Ints, lookup, row_of
from recommender.data import Scale
from recommender.serving.entries import ENTRY, Entries
from recommender.serving.materials import Materials
from recommender.serving.snapshot import Snapshot
from recommender.storage import flatten, restore

SCALE = Scale(STARS[0], STARS[-1])


class SnapshotLostError(Exception):
    """A snapshot's files are missing or damaged."""


def entries(rows: QuerySet[Any, Any]) -> Entries:
    """A query of three columns, as the library takes it."""
    return np.fromiter(rows.iterator(chunk_size=20_000), ENTRY)


def ids(rows: QuerySet[Any, Any]) -> Ints:
    return np.fromiter(rows.values_list("pk", flat=True), np.int32)


def current_build() -> Build | None:
    return Build.objects.order_by("pk").last()


def storage() -> Storage:
    return storages["snapshots"]


def save(snapshot: Snapshot, folder: UUID) -> None:
    for name, array in flatten(snapshot, "snapshot").items():
        save_array(array, f"{folder}/{name}.npy")


def save_array(array: NDArray[Any], name: str) -> None:
    content = io.BytesIO()
    np.save(content, array, allow_pickle=False)
    with storage().open(storage().save(name, File(content))) as saved:
        os.fsync(saved.fileno())


def load(build: Build | None) -> Snapshot:
    """A build's snapshot. Before the first build, it is an empty one."""
    return _load(build.folder if build else None)


def load_or_empty(build: Build | None) -> Snapshot:
    """For a page that can do without the crowd until a lost snapshot is rebuilt."""
    try:
        return load(build)
    except SnapshotLostError:
        return load(None)


def part_in_crowd(snapshot: Snapshot, member_id: int, numbers: Ints) -> tuple[Flags, Floats]:
    """Which of these films the snapshot has the member's rating for, and those stars. They may not be today's."""
    rated, stars = row_of(snapshot.ratings, min(member_id, snapshot.ratings.shape[0] - 1))
    at = lookup(numbers, rated)
    return at >= 0, stars[at[at >= 0]]


@lru_cache(maxsize=2)
def _load(folder: UUID | None) -> Snapshot:
    if folder is None:
        return Snapshot.build(Materials.of(np.empty(0, ENTRY), np.empty(0, ENTRY), SCALE))
    path = storage().path
    try:
        return cast(Snapshot, restore(Snapshot, "snapshot", lambda name: _mapped(path(f"{folder}/{name}.npy"))))
    except (OSError, EOFError, ValueError) as error:
        raise SnapshotLostError(str(folder)) from error


def _mapped(path: str) -> NDArray[Any]:
    return np.asarray(np.load(path, mmap_mode="r"))


def stored_folders() -> set[str]:
    return set(storage().listdir("")[0]) if storage().exists("") else set()


def delete(folder: str) -> None:
    for name in storage().listdir(folder)[1]:
        storage().delete(f"{folder}/{name}")
    storage().delete(folder)
