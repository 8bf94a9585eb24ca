"""The published snapshots, and rows as the recommender takes them."""

from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import QuerySet

from filmtrust.core.prepared import fetch_first
from filmtrust.ratings.models import STARS
from filmtrust.recommendations import stored
from filmtrust.recommendations.models import Build
from recommender.arrays import Flags, Floats, Ints, lookup, row_of
from recommender.data import Scale
from recommender.serving.entries import ENTRY, Entries
from recommender.serving.materials import Materials
from recommender.serving.recipe import build_snapshot
from recommender.serving.snapshot import Snapshot

SCALE = Scale(STARS[0], STARS[-1])


def entries(rows: QuerySet[Any, Any]) -> Entries:
    """A query of three columns, as the library takes it."""
    return np.fromiter(rows.iterator(chunk_size=20_000), ENTRY)


def ids(rows: QuerySet[Any, Any]) -> Ints:
    return np.fromiter(rows.values_list("pk", flat=True), np.int32)


def current_build() -> Build | None:
    return fetch_first(lambda: Build.objects.order_by("-pk")[:1])


def load(build: Build | None) -> Snapshot:
    """A build's snapshot. Before the first build, it is an empty one."""
    if build is None:
        return _empty()
    with suppress(FileNotFoundError):
        file = Path(stored.path(build.key)).stat()
        if snapshot := _checked(build.key, file.st_size, file.st_mtime_ns):
            return snapshot
    raise stored.LostError(str(build.key))


def load_or_empty(build: Build | None) -> Snapshot:
    """For a page that can do without the crowd until a lost snapshot is rebuilt."""
    try:
        return load(build)
    except stored.LostError:
        return load(None)


def part_in_crowd(snapshot: Snapshot, member_id: int, numbers: Ints) -> tuple[Flags, Floats]:
    """Which of these films the snapshot has the member's rating for, and those stars. They may not be today's."""
    rated, stars = row_of(snapshot.ratings, min(member_id, snapshot.ratings.shape[0] - 1))
    at = lookup(numbers, rated)
    return at >= 0, stars[at[at >= 0]]


@lru_cache(maxsize=2)
def _checked(key: UUID, *_version: int) -> Snapshot | None:
    """A file that changes under a process is checked again."""
    with suppress(stored.LostError):
        return stored.read(Snapshot, key)
    return None


@cache
def _empty() -> Snapshot:
    return build_snapshot(Materials.of(np.empty(0, ENTRY), np.empty(0, ENTRY), SCALE))
