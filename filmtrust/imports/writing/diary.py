"""Viewings and reviews. A viewing is known by its film and day, and a review by its film and text."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date, datetime

from django.db.models import OuterRef, Subquery

from filmtrust.core.bulk import insert_rows, stored
from filmtrust.imports.history import Record, Reviewed, Watched
from filmtrust.imports.models import Effect, Import
from filmtrust.imports.writing.terms import Records, is_private, stars_of
from filmtrust.ratings.models import Rating, Review, Viewing


@dataclass
class _Viewing:
    on: date | None
    pk: int | None = None
    has_review: bool = False


@dataclass
class _Diary:
    """What a member has for one film, with what is about to be added."""

    viewings: list[_Viewing] = field(default_factory=list)
    texts: set[str] = field(default_factory=set)
    rewritten: set[datetime | None] = field(default_factory=set)
    """The dates of the reviews last typed here. One that was imported and then edited has kept the file's."""
    has_lone_review: bool = False
    is_rated: bool = False
    new_viewings: list[tuple[_Viewing, Watched]] = field(default_factory=list)
    new_reviews: list[tuple[_Viewing | None, Reviewed]] = field(default_factory=list)

    def take(self, record: Record) -> Effect | None:
        before, known = len(self.new_viewings) + len(self.new_reviews), set(self.texts)
        unclaimed, is_kept = list(self.viewings), False
        for watched in record.viewings:
            same_day = [viewing for viewing in unclaimed if viewing.on == watched.on]
            viewing = min(same_day, key=lambda one: one.has_review != bool(watched.review), default=None)
            unclaimed = [other for other in unclaimed if other is not viewing]
            viewing = viewing or self._log(watched)
            if watched.review and watched.review.text not in known:
                is_kept |= viewing.has_review
                if not viewing.has_review:
                    self._review(viewing, watched.review)
        for review in record.reviews:
            if review.text in known:
                continue
            if review.at in self.rewritten:
                is_kept = True
            else:
                self._review(self._log(Watched(private=review.private)) if self.has_lone_review else None, review)
        if record.is_seen and not self.viewings and not self.is_rated:
            self._log(Watched())
        if is_kept:
            return Effect.KEPT
        return Effect.ADDED if len(self.new_viewings) + len(self.new_reviews) > before else None

    def _log(self, watched: Watched) -> _Viewing:
        self.viewings.append(viewing := _Viewing(watched.on))
        self.new_viewings.append((viewing, watched))
        return viewing

    def _review(self, viewing: _Viewing | None, review: Reviewed) -> None:
        self.new_reviews.append((viewing, review))
        self.texts.add(review.text)
        if viewing:
            viewing.has_review = True
        else:
            self.has_lone_review = True


def write(job: Import, records: Records) -> list[Effect | None]:
    """The records' ratings must have been written."""
    diaries = _diaries(job, {film for film, record in records if record.viewings or record.reviews or record.is_seen})
    effects = [diaries[film].take(record) if film in diaries else None for film, record in records]
    common = {"member_id": job.member_id, "source_id": job.source_id}
    logged = [(film, *new) for film, diary in diaries.items() for new in diary.new_viewings]
    rows = (
        (
            film,
            stored(one.on),
            one.is_rewatch,
            stars_of(job, one.score),
            one.note,
            stored(one.tags),
            is_private(job, one.private),
        )
        for film, _, one in logged
    )
    columns = ["film_id", "watched_on", "is_rewatch", "stars", "note", "tags", "private"]
    for (_, viewing, _), pk in zip(
        logged, insert_rows(Viewing, columns, rows, common=common, numbered=True), strict=True
    ):
        viewing.pk = pk
    reviews = (
        (film, viewing and viewing.pk, one.text, one.has_spoilers, stored(one.at), is_private(job, one.private))
        for film, diary in diaries.items()
        for viewing, one in diary.new_reviews
    )
    insert_rows(
        Review, ["film_id", "viewing_id", "text", "has_spoilers", "written_at", "private"], reviews, common=common
    )
    return effects


def withdraw(job: Import, film_ids: Collection[int]) -> None:
    Review.objects.filter(source=job.source_id, film__in=film_ids).delete()
    viewings = Viewing.objects.filter(source=job.source_id, film__in=film_ids)
    reviews_source = Subquery(Review.objects.filter(viewing=OuterRef("pk")).values("source"))
    viewings.filter(review__isnull=False).update(source=reviews_source)  # a review from elsewhere keeps its viewing
    viewings.delete()


def carry_reviews(job: Import, earlier: int, film: int | None) -> None:
    """Puts the earlier film's reviews in the place of their copies, to keep their addresses, likes and comments."""
    reviews = Review.objects.filter(source=job.source_id)
    for copy in reviews.filter(film=film or 0):
        if original := reviews.filter(film=earlier, text=copy.text).first():
            copy.delete()
            reviews.filter(pk=original.pk).update(film=film, viewing=copy.viewing_id)


def _diaries(job: Import, film_ids: set[int]) -> dict[int, _Diary]:
    diaries: dict[int, _Diary] = {film: _Diary() for film in sorted(film_ids)}
    mine = {"member": job.member_id, "film__in": film_ids}
    reviewed = defaultdict(set)
    reviews = Review.objects.filter(**mine).values_list("film", "viewing", "text", "source", "written_at")
    for film, viewing, text, source, written_at in reviews:
        diaries[film].texts.add(text)
        if source is None:
            diaries[film].rewritten.add(written_at)
        diaries[film].has_lone_review |= viewing is None
        reviewed[film].add(viewing)
    for pk, film, day in Viewing.objects.filter(**mine).order_by("pk").values_list("pk", "film", "watched_on"):
        diaries[film].viewings.append(_Viewing(day, pk, pk in reviewed[film]))
    for film in Rating.objects.filter(**mine).values_list("film", flat=True):
        diaries[film].is_rated = True
    return diaries
