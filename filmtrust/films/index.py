"""A large catalogue's names in a file, as a database's own index reads every match before it can give the best.

The file only nominates names, which are then read from the database with those added since. So it may be out of date.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import NamedTuple

from django.core.files.storage import storages
from django.db.models import Max
from django.db.models.functions import Length

from filmtrust.core.prepared import fetch
from filmtrust.films.models import FilmName
from filmtrust.films.trigrams import Trigrams
from filmtrust.jobs.models import Kind, Priority
from filmtrust.jobs.services import enqueue
from recommender.storage import from_bytes, pieces_of

LARGE = 10_000
"""With fewer names than this, the database is quick enough."""
ENOUGH_LATER, MOST_LATER = 300, 3000
"""With so many names added since, the file is made again, and with so many it is not used until then."""


class Index(NamedTuple):
    trigrams: Trigrams
    last: int
    """It has no name with a higher id. Writers take turns, so it lacks none with a lower."""

    def later(self) -> list[tuple[int, str]]:
        last = self.last
        return fetch(lambda: FilmName.objects.filter(pk__gt=last).values_list("pk", "key")[: MOST_LATER + 1])


def current_index() -> Index | None:
    with suppress(FileNotFoundError):
        file = (path := _path()).stat()
        return _opened(path, file.st_ino, file.st_size, file.st_mtime_ns)
    return None


def request_index(*, always: bool = False) -> None:
    """If it is due. Ask `always` when films' popularity has changed."""
    index = None if always else current_index()
    later = FilmName.objects.filter(pk__gt=index.last if index else 0)
    if later[(ENOUGH_LATER if index else LARGE) :].exists():
        enqueue(Kind.INDEX, priority=Priority.LAST)


def forget_index() -> None:
    """When the database has been replaced."""
    _path().unlink(missing_ok=True)
    request_index()


def write_index(_: int = 0) -> Callable[[], None]:
    if not (last := FilmName.objects.aggregate(last=Max("pk"))["last"]):
        return forget_index
    names = FilmName.objects.filter(pk__lte=last).order_by("-film__popularity", Length("key"), "pk")
    index = Index(Trigrams.of(names.values_list("pk", "key").iterator(chunk_size=20_000)), last)
    draft = _path().with_suffix(".part")
    draft.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            file.writelines(pieces_of(index))
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        draft.unlink(missing_ok=True)
        raise

    def publish() -> None:
        draft.replace(_path())

    return publish


def _path() -> Path:
    return Path(storages["snapshots"].path("names.index"))


@lru_cache(maxsize=1)
def _opened(path: Path, *_version: int) -> Index | None:
    """A damaged file counts as none."""
    with path.open("rb") as file, suppress(ValueError):
        return from_bytes(Index, mmap(file.fileno(), 0, access=ACCESS_READ))
    return None
