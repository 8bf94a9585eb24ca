"""The secret key, which signs sessions and reset links and scrambles the ids in addresses. It moves with the site."""

import os
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from filmtrust.backups.disk import whole_file

_last_seen = settings.SECRET_KEY


def is_fixed() -> bool:
    """Whether the environment sets it, so that a restore cannot."""
    return bool(os.environ.get("FILMTRUST_SECRET_KEY"))


def adopt(key: str) -> None:
    if not is_fixed() and key != settings.SECRET_KEY:
        with whole_file(_file()) as file:
            file.write(key.encode())
        follow()


def follow() -> None:
    """Takes up a key that a restore has brought since this process started."""
    global _last_seen
    if not is_fixed():
        with suppress(OSError):
            if (key := _file().read_text().strip()) and key != _last_seen:
                settings.SECRET_KEY = _last_seen = key


def _file() -> Path:
    return Path(settings.STORAGE_DIR, "secret_key")
