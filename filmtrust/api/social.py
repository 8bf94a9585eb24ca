"""The feed, notifications, likes, comments and reports. `kind` says what the path names."""

from datetime import datetime
from functools import partial
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.serializers import BooleanField, CharField, DateTimeField, FloatField, IntegerField

from filmtrust.api.base import View, operation
from filmtrust.api.diary import ReactionsReply, ReviewReply, ViewingReply
from filmtrust.api.fields import Choice, FilmReply, Id, MemberReply, Shape, optional_text
from filmtrust.api.lists import ListReply
from filmtrust.api.paging import PageQuery, paged
from filmtrust.social import inbox, reports, selectors, services
from filmtrust.social.feed.stories import friends_feed
from filmtrust.social.models import LONGEST_COMMENT, LONGEST_DETAILS, Post, Report
from filmtrust.social.notifications import mark_read


class TakeReply(Shape):
    film = FilmReply()
    stars = FloatField(allow_null=True)
    entry = ViewingReply(source="viewing", allow_null=True)
    review = ReviewReply(allow_null=True)


class StoryReply(Shape):
    member = MemberReply()
    at = DateTimeField()
    verb = CharField()
    total = IntegerField(help_text="Of a burst of films or lists, only the latest few are given.")
    films = TakeReply(source="takes", many=True)
    lists = ListReply(many=True)


class NotificationReply(Shape):
    """It reads: the actors, and so many others, the text, the title."""

    actors = MemberReply(many=True)
    others = IntegerField()
    text = CharField()
    title = CharField()
    quote = CharField()
    url = CharField(help_text="The path of a page on the site.")
    read = BooleanField(source="is_read")
    at = DateTimeField(allow_null=True)


class LikesReply(Shape):
    reactions = ReactionsReply()
    latest = MemberReply(source="likers", many=True, help_text="The last few to like it, but for you.")


class CommentInput(Shape):
    text = CharField(max_length=LONGEST_COMMENT)


class CommentReply(CommentInput):
    id = Id()
    author = MemberReply(source="member")
    review_id = Id(allow_null=True)
    list_id = Id(source="film_list_id", allow_null=True)
    created_at = DateTimeField()


class ReportInput(Shape):
    reason = Choice(Report.Reason.values)
    details = optional_text(LONGEST_DETAILS, help_text="Needed where the reason is `other`.")


class ReportReply(ReportInput):
    id = Id()
    created_at = DateTimeField()


class Feed(View):
    @operation(paged(StoryReply), query=PageQuery)
    def get(self) -> Any:
        """What the people you follow have shared, the latest first

        Stories of the same instant stay together, even beyond the limit.
        """
        pager = self.pager
        feed = friends_feed(self.member, pager.limit, pager.after and datetime.fromisoformat(pager.after))
        pager.following = feed.next_before
        return pager.reply(feed.stories)


class Notifications(View):
    @operation(paged(NotificationReply), query=PageQuery)
    def get(self) -> Any:
        """Your notifications, the unread first

        The first page may have one more than the limit, for new followers.
        """
        return self.pager.reply(self.pager.numbered(partial(inbox.lines, self.member)))


class NotificationsRead(View):
    @operation()
    def post(self) -> None:
        """Mark them all as read"""
        mark_read(self.member)


class PostView(View):
    def visible(self, kind: str, post_id: int) -> Post:
        return selectors.post_or_404(self.member, kind, post_id)


class Like(PostView):
    @operation(LikesReply)
    def get(self, kind: str, post_id: int) -> Any:
        """Who likes it"""
        return selectors.thread(self.member, self.visible(kind, post_id), 1)

    @operation()
    def put(self, kind: str, post_id: int) -> None:
        """Like it"""
        services.like(self.member, self.visible(kind, post_id))

    @operation()
    def delete(self, kind: str, post_id: int) -> None:
        """Take your like back"""
        services.unlike(self.member, self.visible(kind, post_id))


class Comments(PostView):
    @operation(paged(CommentReply), query=PageQuery)
    def get(self, kind: str, post_id: int) -> Any:
        """Its comments, the oldest first"""
        member, post, window = self.member, self.visible(kind, post_id), self.pager.window
        return self.pager.reply(self.pager.fetch(lambda: selectors.comments_on(member, post)[window]))

    @operation(CommentReply, body=CommentInput, status=201)
    def post(self, kind: str, post_id: int, text: str) -> Any:
        """Comment on it"""
        return services.add_comment(self.member, self.visible(kind, post_id), text)


class Comment(View):
    @operation(CommentReply)
    def get(self, comment_id: int) -> Any:
        """A comment"""
        return selectors.comment_or_404(self.member, comment_id)

    @operation()
    def delete(self, comment_id: int) -> None:
        """Delete a comment of yours, or one on your review or list"""
        services.delete_comment(self.member, selectors.comment_or_404(self.member, comment_id))


class Reports(View):
    @operation(ReportReply, body=ReportInput, status=201)
    def post(self, kind: str, subject_id: int = 0, username: str = "", **given: str) -> Any:
        """Report it to the moderators"""
        wanted = self.profile(username).pk if username else subject_id
        return reports.report(self.member, get_object_or_404(reports.reportable(self.member, kind), pk=wanted), **given)
