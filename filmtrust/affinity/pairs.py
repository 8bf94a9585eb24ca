"""A member's ratings beside other people's, as they stand now and as far as the member may see them."""

from collections.abc import Collection
from typing import TypeAlias

import numpy as np
from django.db import connection
from numpy.typing import NDArray

from filmtrust.accounts.models import Member
from filmtrust.ratings.models import Rating
from recommender.arrays import groups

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
_BESIDE_MINE = """
SELECT theirs.member, theirs.film, mine.stars, theirs.stars, COALESCE(theirs.rated_at > mine.rated_at, FALSE)
FROM ({theirs}) theirs CROSS JOIN ratings_rating mine WHERE mine.member_id = %s AND mine.film_id = theirs.film"""


def pairs_with(member: Member, others: Collection[int]) -> dict[int, Pairs]:
    """For each of the others, by id, in order of film."""
    found = dict.fromkeys(others, NO_PAIRS)
    if not others:
        return found
    visible = Rating.objects.visible_to(member).filter(member__in=others)
    theirs, values = visible.values("member", "film", "stars", "rated_at").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(_BESIDE_MINE.format(theirs=theirs), [*values, member.pk])
        pairs = np.array(cursor.fetchall(), PAIR)
    pairs = pairs[np.argsort(pairs["film"])]
    return found | {other: pairs[at] for other, at in groups(pairs["member"])}


def gaps(pairs: Pairs) -> NDArray[np.float64]:
    return np.asarray(np.abs(pairs["mine"] - pairs["theirs"]))
