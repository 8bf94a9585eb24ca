"""The level of trust that two members' ratings suggest. It is for the first one's eyes alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db.models import QuerySet

from filmtrust.accounts.models import Member
from filmtrust.affinity.pairs import Pairs, pairs_with
from filmtrust.affinity.records import record_of
from filmtrust.core.prepared import fetch
from filmtrust.recommendations.snapshots import SCALE
from filmtrust.trust.levels import LEVELS
from filmtrust.trust.models import Link
from recommender.arrays import sparse
from recommender.suggested import Weights, suggest

FILMS_FOR_A_LEVEL = 10
YARDSTICKS = 12
"""A member's usual level is read from this many of their friends: the latest that they followed and gave a level."""
FEWEST_YARDSTICKS = 3

WEIGHTS = Weights(overall=2.1, largest=0.6, extreme=0.3, usual_level=0.6, usual_gap=0.8)
"""Three times the starting weights, which would give 6 to opposite tastes. Nobody's level goes into them."""


def suggested_level(member: Member, other: Member, pairs: Pairs) -> int | None:
    """It does not read the level that the other has now, so accepting it does not move it."""
    if len(pairs) < FILMS_FOR_A_LEVEL:
        return None
    levels = dict(fetch(lambda: _stated(member).exclude(trusted=other)[:YARDSTICKS]))
    level = level_from(pairs, [(theirs, levels[pk]) for pk, theirs in pairs_with(member, levels).items()])
    # Ratings can be close just because both follow the crowd, which the track record sees through.
    record = record_of(member, other, pairs)
    return min(record.fitting_levels(), key=lambda one: abs(one - level), default=level) if record else level


def _stated(member: Member) -> QuerySet[Link, tuple[int, Any]]:
    return Link.objects.filter(truster=member, level__in=LEVELS).order_by("-pk").values_list("trusted", "level")


def level_from(pairs: Pairs, stated: Sequence[tuple[Pairs, int]], weights: Weights = WEIGHTS) -> int:
    """`stated` holds other friends, each with the level that the member gave them."""
    stated = [friend for friend in stated if len(friend[0]) >= FILMS_FOR_A_LEVEL]
    if len(stated) < FEWEST_YARDSTICKS:
        stated = []
    # Row 0 is the member, row 1 the other, and the friends follow.
    others = [pairs, *(theirs for theirs, _ in stated)]
    every, size = np.concatenate(others), len(others) + 1
    rows = np.repeat(np.arange(1, size), [len(theirs) for theirs in others])
    films, columns = np.unique(every["film"], return_inverse=True)
    stars = np.append(every["mine"], every["theirs"])
    ratings = sparse(np.append(0 * rows, rows), np.tile(columns, 2), stars, (size, len(films)))
    friends = np.arange(2, size)
    levels = sparse(0 * friends, friends, np.array([level / 10 for _, level in stated]), (size, size))
    return round(10 * float(suggest(ratings, levels, SCALE, np.array([0]), np.array([1]), weights)[0]))
