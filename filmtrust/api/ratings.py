"""Ratings, and films that are seen or to be seen."""

from typing import Any

from django.http import Http404
from rest_framework.serializers import BooleanField, DateTimeField, FloatField

from filmtrust.api.base import View, operation
from filmtrust.api.fields import Choice, FilmReply, MemberReply, Shape, stars
from filmtrust.api.paging import PageQuery, paged
from filmtrust.films.selectors import film_or_404, films_in_order
from filmtrust.ratings import seen, selectors, services
from filmtrust.ratings.diary.services import mark_seen, unmark_seen
from filmtrust.ratings.lists import selectors as lists
from filmtrust.ratings.lists.services import add_to_watchlist, drop_from_watchlist, set_watchlist_private
from filmtrust.recommendations.watchlist import watchlist_best_first
from filmtrust.stats.averages import rough_averages

WATCHLIST_ORDERS = {"added": lists.watchlist_film_ids, "predicted": watchlist_best_first}


class RatingInput(Shape):
    stars = stars()
    private = BooleanField(allow_null=True, required=False, help_text="Left out, it stays as it was.")


class RatingReply(Shape):
    film = FilmReply()
    stars = FloatField()
    private = BooleanField()
    rated_at = DateTimeField(allow_null=True)


class FriendsRatingReply(Shape):
    member = MemberReply()
    stars = FloatField()


class SeenQuery(PageQuery):
    order = Choice(seen.ORDERS, default="date")
    reverse = BooleanField(default=False)


class SeenReply(Shape):
    film = FilmReply()
    stars = FloatField(allow_null=True)
    when = DateTimeField(allow_null=True, help_text="The later of the rating and the last viewing.")
    private = BooleanField()
    average = FloatField(allow_null=True)


class WatchlistQuery(PageQuery):
    order = Choice(WATCHLIST_ORDERS, default="added")


class WatchlistPrivacy(Shape):
    private = BooleanField()


class Ratings(View):
    @operation(paged(RatingReply), query=PageQuery)
    def get(self) -> Any:
        """Your ratings, the latest first"""
        member, window = self.member, self.pager.window
        ratings = {one.film_id: one for one in self.pager.fetch(lambda: selectors.latest_ratings(member)[window])}
        return self.pager.reply([vars(ratings[film.pk]) | {"film": film} for film in films_in_order(ratings)])


class Rating(View):
    @operation(RatingReply)
    def get(self, film_id: int) -> Any:
        """Your rating of a film"""
        if rating := selectors.own_rating(self.member, film_or_404(film_id)):
            return rating
        raise Http404

    @operation(RatingReply, body=RatingInput)
    def put(self, film_id: int, **given: Any) -> Any:
        """Rate a film"""
        film = film_or_404(film_id)
        return vars(services.rate(self.member, film, **given)) | {"film": film}

    @operation()
    def delete(self, film_id: int) -> None:
        """Remove your rating"""
        services.unrate(self.member, film_or_404(film_id))


class FriendsRatings(View):
    @operation(paged(FriendsRatingReply), query=PageQuery)
    def get(self, film_id: int) -> Any:
        """What your friends gave a film"""
        member, film, window = self.member, film_or_404(film_id), self.pager.window
        found = self.pager.fetch(
            lambda: (
                selectors.friends_ratings(member)
                .filter(film=film)
                .select_related("member")
                .order_by("-stars", "member__username")[window]
            )
        )
        return self.pager.reply(found)


class FilmsSeen(View):
    @operation(paged(SeenReply), query=SeenQuery)
    def get(self, username: str, **order: Any) -> Any:
        """Every film that someone has rated or seen"""
        member, owner = self.member, self.profile(username)
        rows = self.pager.numbered(
            lambda number, size: seen.films_seen(member, owner, number, size, rough_averages, **order)[0]
        )
        by_film = {row.film_id: row for row in rows}
        return self.pager.reply([vars(by_film[film.pk]) | {"film": film} for film in films_in_order(by_film)])


class Seen(View):
    @operation()
    def put(self, film_id: int) -> None:
        """Mark a film as seen, with no date or rating"""
        mark_seen(self.member, film_or_404(film_id))

    @operation()
    def delete(self, film_id: int) -> None:
        """Take that back"""
        unmark_seen(self.member, film_or_404(film_id))


class Watchlist(View):
    @operation(paged(FilmReply), query=WatchlistQuery)
    def get(self, order: str, username: str | None = None) -> Any:
        """A watchlist: yours, unless the path names someone"""
        ids = WATCHLIST_ORDERS[order](self.member, self.profile(username))
        return self.pager.reply(films_in_order(self.pager.among(ids)))


class Wanted(View):
    @operation()
    def put(self, film_id: int) -> None:
        """Put a film on your watchlist"""
        add_to_watchlist(self.member, film_or_404(film_id))

    @operation()
    def delete(self, film_id: int) -> None:
        """Take it off"""
        drop_from_watchlist(self.member, film_or_404(film_id))


class Privacy(View):
    @operation(WatchlistPrivacy)
    def get(self) -> Any:
        """Whether your watchlist is private"""
        return {"private": lists.is_watchlist_private(self.member)}

    @operation(WatchlistPrivacy, body=WatchlistPrivacy)
    def put(self, private: bool) -> Any:
        """Make your watchlist private, or share it"""
        set_watchlist_private(self.member, private)
        return {"private": private}
