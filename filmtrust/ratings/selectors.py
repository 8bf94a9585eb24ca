from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from filmtrust.accounts.models import Member, Viewer
from filmtrust.films.models import Film
from filmtrust.ratings.models import STARS, Rating, Review, Viewing
from filmtrust.trust.visibility import friend_ids


@dataclass(frozen=True)
class Histogram:
    counts: dict[float, int]
    """For every number of stars."""

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def average(self) -> float | None:
        return sum(stars * count for stars, count in self.counts.items()) / self.total if self.total else None


def histogram(ratings: QuerySet[Rating]) -> Histogram:
    return Histogram(dict.fromkeys(STARS, 0) | dict(ratings.values_list("stars").annotate(count=Count("*"))))


def film_histogram(film: Film) -> Histogram:
    return histogram(Rating.objects.pooled().filter(film=film))


def own_rating(member: Member, film: Film) -> Rating | None:
    return Rating.objects.filter(member=member, film=film).first()


def own_stars(member: Member, film_ids: Iterable[int]) -> dict[int, float]:
    return dict(Rating.objects.filter(member=member, film__in=film_ids).values_list("film", "stars"))


def own_review(member: Member, film: Film) -> Review | None:
    return Review.objects.filter(member=member, film=film, viewing=None).first()


def seen_film_ids(member: Member) -> set[int]:
    """The films that the member has rated or logged."""
    rated = Rating.objects.filter(member=member).values_list("film", flat=True)
    return set(rated.union(Viewing.objects.filter(member=member).values_list("film"), all=True))


def ratings_by(viewer: Viewer, member: Member) -> QuerySet[Rating]:
    return Rating.objects.visible_to(viewer).filter(member=member)


def friends_ratings(member: Member) -> QuerySet[Rating]:
    """The ratings of the people whom the member follows, as far as the member may see them."""
    return Rating.objects.visible_to(member).filter(member__in=friend_ids(member))
