"""Ids as they appear in addresses. Plain ones count upwards, so a gap between two would point to something private."""

import hashlib
import re

from django.conf import settings
from django.urls import register_converter

_HALF = 24
_ROUNDS = (0, 1, 2, 3)


class Scrambled:
    """A path converter. It is a Feistel network on 48 bits, keyed by the site's secret."""

    regex = "[0-9a-f]{12}"

    def to_url(self, value: int) -> str:
        return f"{_shuffle(int(value), _ROUNDS, settings.SECRET_KEY):012x}"

    def to_python(self, value: str) -> int:
        return _shuffle(int(value, 16), _ROUNDS[::-1], settings.SECRET_KEY)


def readdress(path: str, old_key: str) -> str:
    """The address now of what had this one under another secret key."""

    def rescramble(found: re.Match[str]) -> str:
        return Scrambled().to_url(_shuffle(int(found[0], 16), _ROUNDS[::-1], old_key))

    return re.sub(rf"(?<=[/-]){Scrambled.regex}\b", rescramble, path)


def _shuffle(number: int, rounds: tuple[int, ...], key: str) -> int:
    left, right = divmod(number, 1 << _HALF)
    for turn in rounds:
        mask = hashlib.sha256(f"address {key} {turn} {right}".encode()).digest()[: _HALF // 8]
        left, right = right, left ^ int.from_bytes(mask)
    return right << _HALF | left


register_converter(Scrambled, "id")
