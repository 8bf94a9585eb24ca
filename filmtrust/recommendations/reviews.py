import numpy as np

from filmtrust.accounts.models import Member, Viewer
from filmtrust.core.paging import Page, page_of
from filmtrust.films.models import Film
from filmtrust.ratings.selectors import RatedReview, visible_reviews, with_stars
from filmtrust.recommendations.genres import levels_for_film
from filmtrust.recommendations.models import Outlook
from filmtrust.trust.selectors import own_levels
from recommender.serving.entries import ENTRY

OWN_REVIEW, VOUCHED, UNVOUCHED = 11, 0, -0.5
"""Beside levels, which run from 1 to 10, or are -1 for distrust."""


def reviews_by_trust(viewer: Viewer, film: Film, page: int, size: int) -> Page[RatedReview]:
    """The viewer's own reviews, then by their trust in each author, then the vouched, the rest and the distrusted."""
    reviews = visible_reviews(viewer).filter(film=film)
    authors = list(reviews.values_list("pk", "member", "member__is_vouched"))
    if not authors:
        return Page([], page, has_next=False)
    trust = _trust(viewer) | levels_for_film(viewer, film) if isinstance(viewer, Member) else {}
    authors.sort(key=lambda row: -trust.get(row[1], VOUCHED if row[2] else UNVOUCHED))
    ids = page_of([pk for pk, _, _ in authors], page, size)
    shown = reviews.in_bulk(ids.items)
    return Page(with_stars(viewer, [shown[pk] for pk in ids.items if pk in shown]), page, ids.has_next)


def _trust(member: Member) -> dict[int, float]:
    stored = Outlook.objects.filter(member=member).values_list("inferred_trust", flat=True).first()
    inferred = {other: value for _, other, value in np.frombuffer(stored or b"", ENTRY).tolist()}
    return inferred | own_levels(member) | {member.pk: OWN_REVIEW}
