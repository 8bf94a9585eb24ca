"""Likes and comments, as far as one viewer may see them. The posts given must be ones that the viewer may see."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from filmtrust.accounts.models import Member, Viewer
from filmtrust.core.paging import Page, page_of
from filmtrust.ratings.models import Review
from filmtrust.ratings.selectors import RatedReview
from filmtrust.social.models import Comment, Like, Post, on, post_field

COMMENTS_ON_A_PAGE = 30
LIKERS_NAMED = 6


@dataclass(frozen=True)
class Reactions:
    post: Post
    likes: int
    is_liked: bool
    comments: int

    @property
    def kind(self) -> str:
        return "review" if isinstance(self.post, Review) else "list"


@dataclass(frozen=True)
class DiscussedReview(RatedReview):
    reactions: Reactions


@dataclass(frozen=True)
class Thread:
    reactions: Reactions
    likers: list[Member]
    """The latest few, the vouched first, without the viewer."""
    page: Page[Comment]

    @property
    def other_likers(self) -> int:
        return self.reactions.likes - self.reactions.is_liked - len(self.likers)


def reactions_to(viewer: Viewer, posts: Sequence[Post]) -> list[Reactions]:
    """The posts are all reviews, or all lists."""
    if not posts:
        return []
    field = post_field(posts[0])
    among = {f"{field}__in": posts}
    likes = Like.objects.by_members_visible_to(viewer).filter(**among).values_list(field)
    own = Count("pk", filter=Q(member=viewer.pk or 0))
    liked = {pk: (count, bool(mine)) for pk, count, mine in likes.annotate(count=Count("*"), own=own)}
    comments = Comment.objects.by_members_visible_to(viewer).filter(**among).values_list(field)
    said = dict(comments.annotate(count=Count("*")))
    return [Reactions(post, *liked.get(post.pk, (0, False)), said.get(post.pk, 0)) for post in posts]


def with_reactions(viewer: Viewer, items: Sequence[RatedReview]) -> list[DiscussedReview]:
    reactions = reactions_to(viewer, [item.review for item in items])
    return [DiscussedReview(**vars(item), reactions=theirs) for item, theirs in zip(items, reactions, strict=True)]


def comments_on(viewer: Viewer, post: Post) -> QuerySet[Comment]:
    """Oldest first."""
    return post.comments.all().by_members_visible_to(viewer).select_related("member").order_by("pk")


def visible_comments(viewer: Viewer) -> QuerySet[Comment]:
    return Comment.objects.visible_to(viewer).select_related("member", "review", "film_list")


def thread(viewer: Viewer, post: Post, page: int) -> Thread:
    likes = Like.objects.by_members_visible_to(viewer).filter(**on(post)).exclude(member=viewer.pk or 0)
    return Thread(
        reactions_to(viewer, [post])[0],
        [like.member for like in likes.select_related("member").order_by("-member__is_vouched", "-pk")[:LIKERS_NAMED]],
        page_of(comments_on(viewer, post), page, COMMENTS_ON_A_PAGE),
    )


def page_holding(viewer: Viewer, comment: Comment) -> int:
    return comments_on(viewer, comment.post).filter(pk__lt=comment.pk).count() // COMMENTS_ON_A_PAGE + 1
