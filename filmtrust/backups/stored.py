"""The stored files that cannot be made again. A name always stands for the same content."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from django.core.files.storage import storages
from django.db import transaction

from filmtrust.backups.archive import DamagedError, Reader, Writer
from filmtrust.backups.disk import whole_file

NAMES = {
    "snapshots": re.compile(r"background-[\w-]{1,100}\.npy", re.ASCII),
    "posters": re.compile(r"\w[\w.-]{0,200}", re.ASCII),
}
"""By storage. No name can lead out of its folder."""


def add_to(backup: Writer) -> None:
    for entry, path in _present().items():
        with suppress(FileNotFoundError), path.open("rb") as file:  # it may just have been replaced
            backup.add_file(entry, file)


def _listed_in(backup: Reader) -> dict[str, Path]:
    """Where each of its files belongs."""
    found = {}
    for entry in backup.names:
        if entry.startswith("files/"):
            storage, _, name = entry.removeprefix("files/").partition("/")
            if storage not in NAMES or not NAMES[storage].fullmatch(name):
                raise DamagedError(f"{entry[:80]!r} is not a file that a site keeps")
            found[entry] = Path(storages[storage].path(name))
    return found


@contextmanager
def replacing(backup: Reader) -> Iterator[None]:
    """Inside a transaction. The backup's files come at once, and go if the block fails. The site's go on commit."""
    old, new = set(_present().values()), _listed_in(backup)
    try:
        for entry, path in new.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            content = backup.read(entry)
            if path not in old or path.read_bytes() != content:
                with whole_file(path) as file:
                    file.write(content)
        yield
    except BaseException:
        _delete({*new.values()} - old)
        raise
    transaction.on_commit(partial(_delete, old - {*new.values()}))


def _delete(paths: set[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _present() -> dict[str, Path]:
    return {
        f"files/{storage}/{name}": Path(storages[storage].path(name))
        for storage, pattern in NAMES.items()
        if storages[storage].exists("")
        for name in sorted(storages[storage].listdir("")[1])
        if pattern.fullmatch(name)
    }
