"""Trust levels, and the blurred copy of a level that everyone but its author's own predictions reads."""

import hmac

DISTRUST = -1
LEVELS = range(1, 11)
DEFAULT_LEVEL = 6
BANDS = (3, 6, 9)
KEEP_BAND = 0.6


def band(level: int | None) -> int:
    """Distrust and 1-4 are 3; 5-7 and an unstated level are 6; 8-10 are 9."""
    level = level or DEFAULT_LEVEL
    return 3 if level <= 4 else 6 if level <= 7 else 9


def blur(secret: str, truster: int, trusted: int, level: int | None) -> int:
    """The level's band with probability 0.6, else either other band.

    The draw is fixed by the secret, the link and the band, so setting a level again gives no second sample.
    """
    true_band = band(level)
    digest = hmac.digest(secret.encode(), f"{truster}:{trusted}:{true_band}".encode(), "sha256")
    if int.from_bytes(digest[:8]) / 2**64 < KEEP_BAND:
        return true_band
    return [other for other in BANDS if other != true_band][digest[8] % 2]
