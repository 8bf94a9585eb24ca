"""Ids as they appear in addresses. Plain ones count upwards, so a gap between two would point to something private."""

import hashlib

from django.conf import settings
from django.urls import register_converter

_HALF = 24
_ROUNDS = (0, 1, 2, 3)


class Scrambled:
    """A path converter. It is a Feistel network on 48 bits, keyed by the site's secret."""

    regex = "[0-9a-f]{12}"

    def to_url(self, value: int) -> str:
        return f"{_shuffle(int(value), _ROUNDS):012x}"

    def to_python(self, value: str) -> int:
        return _shuffle(int(value, 16), _ROUNDS[::-1])


def _shuffle(number: int, rounds: tuple[int, ...]) -> int:
    left, right = divmod(number, 1 << _HALF)
    for turn in rounds:
        mask = hashlib.sha256(f"address {settings.SECRET_KEY} {turn} {right}".encode()).digest()[: _HALF // 8]
        left, right = right, left ^ int.from_bytes(mask)
    return right << _HALF | left


register_converter(Scrambled, "id")
