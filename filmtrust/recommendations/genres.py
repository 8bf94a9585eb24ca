"""A member's levels by genre, as they bear on films. For that member's own use alone."""

from collections.abc import Sequence
from math import isnan

import numpy as np

from filmtrust.accounts.models import Member
from filmtrust.core.grouping import by_first
from filmtrust.core.prepared import fetch
from filmtrust.films.models import Film
from filmtrust.films.selectors import genres_of
from filmtrust.recommendations.labels import genre_bits
from filmtrust.trust.selectors import own_genre_levels
from recommender.arrays import Ints
from recommender.serving.genres import GENRE_LEVEL, GenreTrust


def genre_trusts(members: Sequence[int]) -> dict[int, GenreTrust]:
    ids = list(members)
    levels = fetch(lambda: own_genre_levels(ids))
    rows = by_first((pk, friend, genre_bits([genre]), level) for pk, friend, genre, level in levels)
    return {member: GenreTrust(np.array(sorted(rows[member]), GENRE_LEVEL)) for member in members}


def levels_for_genres(member: Member, genres: Ints) -> list[dict[int, float]]:
    """For each film's genres, the levels that replace the member's overall ones, by friend."""
    return _levels(genre_trusts([member.pk])[member.pk], genres)


def levels_for_film(member: Member, film: Film) -> dict[int, float]:
    if not (trust := genre_trusts([member.pk])[member.pk]):
        return {}
    return _levels(trust, np.array([genre_bits(genre.name for genre in genres_of(film))], np.uint32))[0]


def _levels(trust: GenreTrust, genres: Ints) -> list[dict[int, float]]:
    if not trust:
        return [{} for _ in genres]
    table, kinds = trust.levels(genres)
    by_kind = [
        {friend: level for friend, level in zip(trust.friends.tolist(), row, strict=True) if not isnan(level)}
        for row in table.tolist()
    ]
    return [by_kind[kind] for kind in kinds]
