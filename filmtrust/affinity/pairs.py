"""A member's ratings beside other people's, as they stand now and as far as the member may see them."""

from collections.abc import Collection
from itertools import accumulate
from typing import TypeAlias

import numpy as np
from django.db import connection
from numpy.typing import NDArray

from filmtrust.accounts.models import Member
from filmtrust.core.columns import packed, plain, unpacked
from filmtrust.core.prepared import Sql, fetch_sql
from filmtrust.ratings.models import Rating

PAIR = np.dtype([("member", "<i4"), ("film", "<i4"), ("mine", "<f8"), ("theirs", "<f8"), ("is_later", "?")])
Pairs: TypeAlias = NDArray[np.void]
"""A `PAIR` for each film that two members both rated. `is_later` marks theirs as known to have come second."""

NO_PAIRS: Pairs = np.empty(0, PAIR)
CLOSE = 0.5
"""Two ratings this near, in stars, agree."""
FAVOURITE = 4.5
LIKED = 4
DISLIKED = 2.5

# CROSS JOIN holds SQLite to this order. The other way round it tries each of my films with each of the others.
# On PostgreSQL, MATERIALIZED has mine read once and hashed.
_BESIDE_MINE = """
WITH mine AS {how} (SELECT film_id, stars, rated_at FROM ratings_rating WHERE member_id = %s)
SELECT theirs.member, {pairs} FROM ({theirs}) theirs CROSS JOIN mine
WHERE mine.film_id = theirs.film GROUP BY theirs.member"""
_AS_A_NUMBER = """theirs.film * 512 + CAST(mine.stars * 64 + theirs.stars * 4 AS INTEGER)
    + CASE WHEN theirs.rated_at > mine.rated_at THEN 1 ELSE 0 END"""
"""From the lowest bit: `is_later`, four bits each for their half stars and mine, and the film."""


def pairs_with(member: Member, others: Collection[int]) -> dict[int, Pairs]:
    """For each of the others, by id, in order of film."""
    found, ids = dict.fromkeys(others, NO_PAIRS), list(others)
    if not ids or not (rows := fetch_sql(lambda: _beside_mine(member, ids))):
        return found
    each = [np.sort(unpacked(text)) for _, text in rows]
    numbers, sizes = np.concatenate(each), list(map(len, each))
    pairs = np.empty(len(numbers), PAIR)
    pairs["member"], pairs["film"] = np.repeat([other for other, _ in rows], sizes), numbers >> 9
    pairs["mine"], pairs["theirs"], pairs["is_later"] = (numbers >> 5 & 15) / 2, (numbers >> 1 & 15) / 2, numbers & 1
    ends = accumulate(sizes)
    return found | {other: pairs[end - size : end] for (other, _), size, end in zip(rows, sizes, ends, strict=True)}


def _beside_mine(member: Member, others: list[int]) -> Sql:
    visible = Rating.objects.visible_to(member).filter(member__in=others)
    theirs, values = plain(visible.values("member", "film", "stars", "rated_at"))
    how = "MATERIALIZED" * (connection.vendor == "postgresql")
    return _BESIDE_MINE.format(how=how, pairs=packed(_AS_A_NUMBER), theirs=theirs), [member.pk, *values]


def gaps(pairs: Pairs) -> NDArray[np.float64]:
    return np.asarray(np.abs(pairs["mine"] - pairs["theirs"]))
