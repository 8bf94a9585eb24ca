from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Count, Exists, F, OuterRef, QuerySet, When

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


@dataclass(frozen=True)
class RatedReview:
    """A review, with as much of its setting as the reader may see."""

    review: Review
    viewing: Viewing | None
    stars: float | None
    """That viewing's, or else the author's rating."""


def histogram(ratings: QuerySet[Rating]) -> Histogram:
    return Histogram(dict.fromkeys(STARS, 0) | dict(ratings.values_list("stars").annotate(count=Count("*"))))


def own_rating(member: Member, film: Film) -> Rating | None:
    return Rating.objects.filter(member=member, film=film).first()


def own_stars(member: Member, film_ids: Iterable[int]) -> dict[int, float]:
    return dict(Rating.objects.filter(member=member, film__in=film_ids).values_list("film", "stars"))


def own_review(member: Member, film: Film) -> Review | None:
    return Review.objects.filter(member=member, film=film, viewing=None).first()


def ratings_by(viewer: Viewer, member: Member) -> QuerySet[Rating]:
    return Rating.objects.visible_to(viewer).filter(member=member)


def friends_ratings(member: Member) -> QuerySet[Rating]:
    """The ratings of the people whom the member follows, as far as the member may see them."""
    return Rating.objects.visible_to(member).filter(member__in=friend_ids(member))


def visible_viewings(viewer: Viewer) -> QuerySet[Any]:
    """Viewings with `shown_stars`: the stars of that day, unless they would give away a private rating."""
    secret = Rating.objects.filter(member=OuterRef("member"), film=OuterRef("film"), private=True)
    shown = Case(When(~Exists(secret.exclude(member=viewer.pk or 0)), then="stars"))
    return Viewing.objects.visible_to(viewer).annotate(shown_stars=shown)


def visible_reviews(viewer: Viewer) -> QuerySet[Review]:
    """Newest first, and those without a date last."""
    reviews = Review.objects.visible_to(viewer).select_related("member", "film")
    return reviews.order_by(F("written_at").desc(nulls_last=True), "-pk")


def with_stars(viewer: Viewer, reviews: Sequence[Review]) -> list[RatedReview]:
    if not reviews:
        return []
    viewings = visible_viewings(viewer).filter(review__in=reviews).in_bulk()
    ratings = Rating.objects.visible_to(viewer).filter(
        member__in={review.member_id for review in reviews}, film__in={review.film_id for review in reviews}
    )
    stars = {(member, film): stars for member, film, stars in ratings.values_list("member", "film", "stars")}
    rated = []
    for review in reviews:
        viewing = viewings.get(review.viewing_id)
        that_day = viewing.shown_stars if viewing else None
        rated.append(RatedReview(review, viewing, that_day or stars.get((review.member_id, review.film_id))))
    return rated
