"""The member's choices for an import, applied to one entry."""

from collections.abc import Sequence

from filmtrust.imports.history import Record
from filmtrust.imports.models import Import, Sharing
from filmtrust.imports.scales import to_stars

Records = Sequence[tuple[int, Record]]
"""Each with its film's id. A film can come more than once."""


def stars_of(job: Import, score: float | None) -> float | None:
    return None if score is None else to_stars(score, job.scale)


def is_private(job: Import, stated: bool | None, *, is_rating: bool = False) -> bool:
    if job.sharing == Sharing.NOTHING:
        return True
    return stated if stated is not None else job.sharing == Sharing.RATINGS and not is_rating
