"""The copy that a restore keeps of the site that it replaces."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from filmtrust.backups import disk, making, schema
from filmtrust.jobs.runner import Save

PREFIX = "before-restore-"
LIFE = timedelta(days=30)
"""It holds members who may delete their accounts."""


@contextmanager
def safety_copy(present: schema.Version) -> Iterator[list[str]]:
    """Made under the restore's lock, so that it has every write that the site acknowledged. It gives what to say."""
    if not present:
        yield []
        return
    path = _folder() / f"{PREFIX}{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
    path.parent.mkdir(mode=0o700, exist_ok=True)
    making.write(path)
    try:
        yield [f"The site as it was is in {path}, for {LIFE.days} days."]
    except BaseException:
        path.unlink()
        raise


def prune(_: int) -> Save:
    """Deletes old ones, whole or cut short by a kill. Whatever an admin has put beside them stays."""
    for path in (*_folder().glob(f"{PREFIX}*.zip"), *_folder().glob(f"{disk.UNFINISHED}*")):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < (timezone.now() - LIFE).timestamp():
                path.unlink()
    return lambda: None


def _folder() -> Path:
    return Path(settings.STORAGE_DIR, "backups")
