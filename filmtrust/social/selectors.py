"""Likes and comments, as far as one viewer may see them. The posts given must be ones that the viewer may see."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet, Value

from filmtrust.accounts.models import Member, Viewer
from filmtrust.core.finding import fetch_or_404
from filmtrust.core.paging import Page, paged, rows_for
from filmtrust.core.prepared import Sql, fetch, fetch_sql, joined
from filmtrust.ratings.lists.selectors import list_or_404
from filmtrust.ratings.models import Review
from filmtrust.ratings.selectors import RatedReview, review_or_404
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
    kind, ids = type(posts[0]), [post.pk for post in posts]
    likes, comments, liked = Counter[int](), Counter[int](), set()
    for pk, is_like, count, own in fetch_sql(lambda: _tallies(viewer, kind, ids)):
        (likes if is_like else comments)[pk] = count
        if is_like and own:
            liked.add(pk)
    return [Reactions(post, likes[post.pk], post.pk in liked, comments[post.pk]) for post in posts]


def _tallies(viewer: Viewer, kind: type[Post], ids: list[int]) -> Sql:
    """Rows of a post, whether they count likes or comments, how many there are, and how many are the viewer's."""
    field, own = post_field(kind()), Count("pk", filter=Q(member=viewer.pk or 0))
    tallies = (
        model.objects.by_members_visible_to(viewer)
        .filter(**{f"{field}__in": ids})
        .values_list(field)
        .annotate(is_like=Value(model is Like), count=Count("*"), own=own)
        for model in (Like, Comment)
    )
    return joined("{}", " UNION ALL ", tallies)


def with_reactions(viewer: Viewer, items: Sequence[RatedReview]) -> list[DiscussedReview]:
    reactions = reactions_to(viewer, [item.review for item in items])
    return [DiscussedReview(**vars(item), reactions=theirs) for item, theirs in zip(items, reactions, strict=True)]


def comments_on(viewer: Viewer, post: Post) -> QuerySet[Comment]:
    """Oldest first."""
    return Comment.objects.by_members_visible_to(viewer).filter(**on(post)).select_related("member").order_by("pk")


def visible_comments(viewer: Viewer) -> QuerySet[Comment]:
    return Comment.objects.visible_to(viewer).select_related("member", "review", "film_list")


def post_or_404(viewer: Viewer, kind: str, pk: int) -> Post:
    return review_or_404(viewer, pk) if kind == "review" else list_or_404(viewer, pk)


def comment_or_404(viewer: Viewer, pk: int) -> Comment:
    return fetch_or_404(lambda: visible_comments(viewer).filter(pk=pk))


def thread(viewer: Viewer, post: Post, page: int) -> Thread:
    [reactions], rows = reactions_to(viewer, [post]), rows_for(page, COMMENTS_ON_A_PAGE)
    likes = fetch(lambda: _likes_by_others(viewer, post)[:LIKERS_NAMED]) if reactions.likes > reactions.is_liked else []
    comments = fetch(lambda: comments_on(viewer, post)[rows]) if reactions.comments else []
    for comment in comments:
        setattr(comment, post_field(post), post)
    return Thread(reactions, [like.member for like in likes], paged(comments, page, COMMENTS_ON_A_PAGE))


def _likes_by_others(viewer: Viewer, post: Post) -> QuerySet[Like]:
    likes = Like.objects.by_members_visible_to(viewer).filter(**on(post)).exclude(member=viewer.pk or 0)
    return likes.select_related("member").order_by("-member__is_vouched", "-pk")


def page_holding(viewer: Viewer, comment: Comment) -> int:
    return comments_on(viewer, comment.post).filter(pk__lt=comment.pk).count() // COMMENTS_ON_A_PAGE + 1
