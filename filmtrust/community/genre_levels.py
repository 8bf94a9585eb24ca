"""Levels by genre for the film buffs and the admins of a simulated community."""

from collections.abc import Sequence

from django.db.models import Q

from filmtrust.community.camps import CAMPS, FILM_BUFFS
from filmtrust.core.models import Source
from filmtrust.films.models import Genre
from filmtrust.trust.levels import DISTRUST
from filmtrust.trust.models import GenreLevel, Link

IN_THEIR_ELEMENT, OUT_OF_IT = 9, 3


def add_genre_levels(source: Source, ids: Sequence[int]) -> None:
    """A middling friend counts for more in a genre that their camp loves, and for less in one that it dislikes."""
    genres = {genre.name: genre for genre in Genre.objects.all()}
    camps = {member: CAMPS[number % len(CAMPS)] for number, member in enumerate(ids)}
    theirs = Q(truster__in=[ids[buff] for buff in FILM_BUFFS]) | Q(truster__is_superuser=True)
    links = Link.objects.filter(theirs, source=source, trusted__in=ids, level__lt=IN_THEIR_ELEMENT - 1)
    GenreLevel.objects.bulk_create(
        GenreLevel(link=link, genre=genres[name], level=level)
        for link in links.exclude(level=DISTRUST)
        for names, level in (
            (camps[link.trusted_id].loves, IN_THEIR_ELEMENT),
            (camps[link.trusted_id].dislikes, OUT_OF_IT),
        )
        for name in sorted(names & genres.keys())[:1]
    )
