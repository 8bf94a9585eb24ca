"""Diary entries and reviews."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateField,
    DateTimeField,
    FloatField,
    IntegerField,
    ListField,
)

from filmtrust.accounts.models import Member
from filmtrust.api.base import View, operation
from filmtrust.api.fields import FilmReply, Id, MemberReply, Shape, film_id, optional_text, stars
from filmtrust.api.paging import PageQuery, paged
from filmtrust.films.selectors import film_or_404
from filmtrust.ratings.diary import selectors, services
from filmtrust.ratings.models import LONGEST_NOTE, LONGEST_REVIEW, LONGEST_TAG, MOST_TAGS, Review, Viewing
from filmtrust.ratings.selectors import own_review, review_or_404, visible_reviews, with_stars
from filmtrust.ratings.services import delete_review, write_review
from filmtrust.recommendations.reviews import reviews_by_trust
from filmtrust.social.selectors import DiscussedReview, with_reactions


class DiaryQuery(PageQuery):
    year = IntegerField(min_value=1, max_value=9999, required=False)
    tag = optional_text(LONGEST_TAG)
    film = film_id(required=False)


class EntryInput(Shape):
    watched_on = DateField(allow_null=True, required=False, help_text="Without it, the entry has no date.")
    is_rewatch = BooleanField(required=False)
    stars = stars(optional=True)
    as_rating = BooleanField(required=False, help_text="Makes the stars your rating of the film too.")
    note = optional_text(LONGEST_NOTE)
    tags = ListField(child=CharField(max_length=LONGEST_TAG, allow_blank=True), max_length=MOST_TAGS, required=False)
    private = BooleanField(required=False)
    review = optional_text(LONGEST_REVIEW, help_text="Emptying it deletes it.")
    has_spoilers = BooleanField(required=False)


class NewEntryInput(EntryInput):
    film = film_id()


class ViewingReply(Shape):
    id = Id()
    watched_on = DateField(allow_null=True)
    is_rewatch = BooleanField()
    stars = FloatField(source="shown_stars", allow_null=True)
    note = CharField()
    tags = ListField(child=CharField())


class EntryReply(ViewingReply):
    film = FilmReply()
    private = BooleanField()
    review_id = Id(source="shown_review", allow_null=True)


class OwnEntryReply(EntryReply):
    review = CharField()
    has_spoilers = BooleanField()


class ReviewInput(Shape):
    text = CharField(max_length=LONGEST_REVIEW)
    has_spoilers = BooleanField(required=False)
    private = BooleanField(required=False)


class ReactionsReply(Shape):
    likes = IntegerField()
    liked = BooleanField(source="is_liked")
    comments = IntegerField()


class ReviewReply(Shape):
    id = Id(source="review.pk")
    author = MemberReply(source="review.member")
    film = FilmReply(source="review.film")
    text = CharField(source="review.text")
    has_spoilers = BooleanField(source="review.has_spoilers")
    private = BooleanField(source="review.private")
    written_at = DateTimeField(source="review.written_at", allow_null=True)
    watched_on = DateField(source="viewing.watched_on", allow_null=True)
    stars = FloatField(allow_null=True)
    reactions = ReactionsReply()


def own_entry(viewing: Viewing) -> dict[str, Any]:
    review = Review.objects.filter(viewing=viewing).first() or Review()
    written = {"shown_review": review.pk, "review": review.text, "has_spoilers": review.has_spoilers}
    return vars(viewing) | written | {"film": viewing.film, "shown_stars": viewing.stars}


class TheirDiary(View):
    @operation(paged(EntryReply), query=DiaryQuery)
    def get(self, username: str | None = None, film: int | None = None, tag: str = "", year: int | None = None) -> Any:
        """A diary, the latest first: yours, unless the path names someone"""
        owner, only = self.profile(username), None if film is None else film_or_404(film)
        if tag:
            tagged = partial(selectors.diary, self.member, owner, year=year, tag=tag, film=only)
            return self.pager.reply(self.pager.numbered(lambda number, size: tagged(number, size).page))
        member, window = self.member, self.pager.window
        first, last = (date(year, 1, 1), date(year, 12, 31)) if year else (None, None)

        def entries() -> Any:
            found = selectors.diary_entries(member, owner, only)
            return (found.filter(watched_on__range=(first, last)) if first else found)[window]

        return self.pager.reply(self.pager.fetch(entries))


class Diary(TheirDiary):
    @operation(OwnEntryReply, body=NewEntryInput, status=201)
    def post(self, film: int, **given: Any) -> Any:
        """Log a viewing"""
        return own_entry(services.log_viewing(self.member, film_or_404(film), services.Log(**given)))


class Entry(View):
    @operation(OwnEntryReply)
    def get(self, viewing_id: int) -> Any:
        """An entry of yours"""
        return own_entry(self._own(viewing_id))

    @operation(OwnEntryReply, body=EntryInput)
    def patch(self, viewing_id: int, **changes: Any) -> Any:
        """Change an entry"""
        viewing = self._own(viewing_id)
        present = {name: value for name, value in own_entry(viewing).items() if name in vars(services.Log())}
        services.edit_viewing(self.member, viewing, services.Log(**present | changes))
        return own_entry(viewing)

    @operation()
    def delete(self, viewing_id: int) -> None:
        """Delete an entry, but not its review"""
        services.delete_viewing(self.member, self._own(viewing_id))

    def _own(self, viewing_id: int) -> Viewing:
        return get_object_or_404(self.member.viewings, pk=viewing_id)


class Reviews(View):
    @operation(paged(ReviewReply), query=PageQuery)
    def get(self, username: str) -> Any:
        """Someone's reviews, the latest first"""
        member, author, window = self.member, self.profile(username), self.pager.window
        written = self.pager.fetch(lambda: visible_reviews(member).filter(member=author)[window])
        return self.pager.reply(_discussed(member, written))


class FilmReviews(View):
    @operation(paged(ReviewReply), query=PageQuery)
    def get(self, film_id: int) -> Any:
        """A film's reviews: yours, then by your trust in their authors"""
        reviews = self.pager.numbered(partial(reviews_by_trust, self.member, film_or_404(film_id)))
        return self.pager.reply(with_reactions(self.member, reviews))


class OwnReview(View):
    @operation(ReviewReply)
    def get(self, film_id: int) -> Any:
        """Your review of a film that belongs to no diary entry"""
        if review := own_review(self.member, film_or_404(film_id)):
            return _discussed(self.member, [review])[0]
        raise Http404

    @operation(ReviewReply, body=ReviewInput)
    def put(self, film_id: int, **given: Any) -> Any:
        """Write or rewrite that review

        A flag that is left out stays as it was.
        """
        film = film_or_404(film_id)
        return _rewrite(self.member, own_review(self.member, film) or Review(film=film), given)


class OneReview(View):
    @operation(ReviewReply)
    def get(self, review_id: int) -> Any:
        """A review"""
        return _discussed(self.member, [review_or_404(self.member, review_id)])[0]

    @operation(ReviewReply, body=ReviewInput)
    def patch(self, review_id: int, **changes: Any) -> Any:
        """Change a review of yours"""
        return _rewrite(self.member, get_object_or_404(self.member.reviews, pk=review_id), changes)

    @operation()
    def delete(self, review_id: int) -> None:
        """Delete a review of yours"""
        delete_review(self.member, get_object_or_404(self.member.reviews, pk=review_id))


def _discussed(viewer: Member, reviews: Sequence[Review]) -> list[DiscussedReview]:
    return with_reactions(viewer, with_stars(viewer, reviews))


def _rewrite(member: Member, review: Review, changes: dict[str, Any]) -> DiscussedReview:
    present = {name: getattr(review, name) for name in ("text", "has_spoilers", "private", "viewing")}
    return _discussed(member, [write_review(member, review.film, **present | changes)])[0]
