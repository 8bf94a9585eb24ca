from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Count, Exists, F, OuterRef, QuerySet, When

from filmtrust.accounts.models import Member, Viewer
from filmtrust.core.finding import fetch_or_404
from filmtrust.core.paging import Page, paged, rows_for
from filmtrust.core.prepared import counted, fetch, fetch_first, fetch_sql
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


def histogram(viewer: Viewer, member: Member) -> Histogram:
    counts = fetch(lambda: ratings_by(viewer, member).values_list("stars").annotate(count=Count("*")))
    return Histogram(dict.fromkeys(STARS, 0) | dict(counts))


def own_rating(member: Member, film: Film) -> Rating | None:
    return fetch_first(lambda: Rating.objects.filter(member=member, film=film))


def own_stars(member: Member, film_ids: Iterable[int]) -> dict[int, float]:
    if not (ids := list(film_ids)):
        return {}
    return dict(fetch(lambda: Rating.objects.filter(member=member, film__in=ids).values_list("film", "stars")))


def own_review(member: Member, film: Film) -> Review | None:
    return fetch_first(lambda: Review.objects.filter(member=member, film=film, viewing=None))


def ratings_by(viewer: Viewer, member: Member) -> QuerySet[Rating]:
    return Rating.objects.of(member, viewer)


def latest_ratings(member: Member) -> QuerySet[Rating]:
    """The member's own, with only what an index holds."""
    ratings = Rating.objects.filter(member=member).only("film", "stars", "private", "rated_at")
    return ratings.order_by(F("rated_at").desc(nulls_last=True), "-pk")


def friends_ratings(member: Member) -> QuerySet[Rating]:
    """The ratings of the people whom the member follows, as far as the member may see them."""
    return Rating.objects.visible_to(member).filter(member__in=friend_ids(member))


def visible_viewings(viewer: Viewer) -> QuerySet[Any]:
    """Viewings with `shown_stars`: the stars of that day, unless they would give away a private rating."""
    secret = Rating.objects.filter(member=OuterRef("member"), film=OuterRef("film"), private=True)
    shown = Case(When(~Exists(secret.exclude(member=viewer.pk or 0)), then="stars"))
    return Viewing.objects.visible_to(viewer).annotate(shown_stars=shown)


def viewings_by(viewer: Viewer, member: Member) -> QuerySet[Any]:
    """`visible_viewings`, of one member."""
    if viewer == member:
        return Viewing.objects.filter(member=member).annotate(shown_stars=F("stars"))
    return visible_viewings(viewer).filter(member=member)


def visible_reviews(viewer: Viewer) -> QuerySet[Review]:
    """Newest first, and those without a date last."""
    reviews = Review.objects.visible_to(viewer).select_related("member", "film")
    return reviews.order_by(F("written_at").desc(nulls_last=True), "-pk")


def reviews_by(viewer: Viewer, member: Member, number: int, size: int) -> tuple[Page[Review], int]:
    """A page, and how many there are."""
    rows = rows_for(number, size)
    found = fetch(lambda: visible_reviews(viewer).filter(member=member)[rows])
    [(total,)] = fetch_sql(lambda: counted(Review.objects.of(member, viewer).values("pk")))
    return paged(found, number, size), total


def review_or_404(viewer: Viewer, pk: int) -> Review:
    return fetch_or_404(lambda: visible_reviews(viewer).filter(pk=pk))


def with_stars(viewer: Viewer, reviews: Sequence[Review]) -> list[RatedReview]:
    if not reviews:
        return []
    logged = [review.viewing_id for review in reviews if review.viewing_id]
    viewings = {one.pk: one for one in fetch(lambda: visible_viewings(viewer).filter(pk__in=logged))} if logged else {}
    members, films = {review.member_id for review in reviews}, {review.film_id for review in reviews}
    ratings = fetch(
        lambda: (
            Rating.objects.visible_to(viewer)
            .filter(member__in=members, film__in=films)
            .values_list("member", "film", "stars")
        )
    )
    stars = {(member, film): stars for member, film, stars in ratings}
    rated = []
    for review in reviews:
        viewing = viewings.get(review.viewing_id)
        that_day = viewing.shown_stars if viewing else None
        rated.append(RatedReview(review, viewing, that_day or stars.get((review.member_id, review.film_id))))
    return rated
