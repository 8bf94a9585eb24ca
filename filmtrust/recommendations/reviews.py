import numpy as np
from django.db.models import QuerySet

from filmtrust.accounts.models import Member, Viewer
from filmtrust.core.paging import Page, page_of
from filmtrust.core.prepared import fetch, fetch_first
from filmtrust.films.models import Film
from filmtrust.ratings.models import NEWEST_FIRST, Review
from filmtrust.ratings.selectors import RatedReview, visible_reviews, with_stars
from filmtrust.recommendations.genres import levels_for_film
from filmtrust.recommendations.models import Outlook
from filmtrust.trust.selectors import own_levels
from recommender.serving.entries import ENTRY

OWN_REVIEW, VOUCHED, UNVOUCHED = 11, 0, -0.5
"""Beside levels, which run from 1 to 10, or are -1 for distrust."""


def reviews_by_trust(viewer: Viewer, film: Film, page: int, size: int) -> Page[RatedReview]:
    """The viewer's own reviews, then by their trust in each author, then the vouched, the rest and the distrusted."""
    needed = page * size + 1
    rows = slice(needed)
    if not (authors := fetch(lambda: _authors(viewer, film)[rows])):
        return Page([], page, has_next=False)
    trust = _trust(viewer) | levels_for_film(viewer, film) if isinstance(viewer, Member) else {}
    if len(authors) == needed:
        authors = _leading(viewer, film, set(trust), needed)
    authors.sort(key=lambda row: -trust.get(row[1], VOUCHED if row[2] else UNVOUCHED))
    found = page_of([pk for pk, _, _ in authors], page, size)
    ids = found.items
    shown = {review.pk: review for review in fetch(lambda: visible_reviews(viewer).filter(pk__in=ids))} if ids else {}
    return Page(with_stars(viewer, [shown[pk] for pk in ids if pk in shown]), page, found.has_next)


def _authors(viewer: Viewer, film: Film) -> QuerySet[Review, tuple[int, int, bool]]:
    """Each review's id, its author, and whether they are vouched for. Newest first."""
    reviews = visible_reviews(viewer).filter(film=film).order_by(*NEWEST_FIRST)
    return reviews.values_list("pk", "member", "member__is_vouched")


def _leading(viewer: Viewer, film: Film, known: set[int], needed: int) -> list[tuple[int, int, bool]]:
    """All by those whom the viewer has some trust or distrust in, and as many of the rest as could be needed."""

    def rest(is_vouched: bool) -> list[tuple[int, int, bool]]:
        return fetch(
            lambda: _authors(viewer, film).filter(member__is_vouched=is_vouched).exclude(member__in=known)[rows]
        )

    rows = slice(needed)
    by_known = fetch(lambda: _authors(viewer, film).filter(member__in=known)) if known else []
    vouched = rest(is_vouched=True)
    return by_known + vouched + (rest(is_vouched=False) if len(vouched) < needed else [])


def _trust(member: Member) -> dict[int, float]:
    stored = fetch_first(lambda: Outlook.objects.filter(member=member).values_list("inferred_trust", flat=True))
    inferred = {other: value for _, other, value in np.frombuffer(stored or b"", ENTRY).tolist()}
    return inferred | own_levels(member) | {member.pk: OWN_REVIEW}
