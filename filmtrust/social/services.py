"""Liking, commenting, and the other deeds that someone is told of."""

from typing import Any

from django.db.models import Max

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.core.transactions import a_moment_ago, atomic, take_turn
from filmtrust.ratings.checks import check_length
from filmtrust.ratings.lists import services as lists
from filmtrust.ratings.models import FilmList, Review
from filmtrust.social import limits
from filmtrust.social.models import LONGEST_COMMENT, Comment, Like, Post, key_of, on
from filmtrust.social.notifications import Kind, notify

MOST_TOLD = 50
"""Of those who commented before, the latest."""


@atomic
def like(member: Member, post: Post) -> None:
    _check_shared(member, post)
    if post.member_id == member.pk:
        raise RefusedError("You cannot like what you wrote yourself.")
    limits.LIKES.check(member, member.likes.all())
    notify([post.member_id], member, **news_of(Like.objects.get_or_create(member=member, **on(post))[0]))


def unlike(member: Member, post: Post) -> None:
    member.likes.filter(**on(post)).delete()


@atomic
def add_comment(member: Member, post: Post, text: str) -> Comment:
    """Tells the post's owner, and those who commented before."""
    _check_shared(member, post)
    if not text.strip():
        raise RefusedError("A comment needs some words.")
    check_length(text, LONGEST_COMMENT, "A comment")
    take_turn("comments", member.pk)
    if twin := post.comments.filter(member=member, text=text, created_at__gt=a_moment_ago()).first():
        return twin
    limits.COMMENTS.check(member, member.comments.all())
    comment = Comment.objects.create(member=member, text=text, **on(post))
    before = post.comments.exclude(member__in=[member.pk, post.member_id]).values_list("member", flat=True)
    others = before.alias(latest=Max("pk")).order_by("-latest")[:MOST_TOLD]
    notify([post.member_id], member, **news_of(comment))
    notify(others, member, **news_of(comment, "also commented on the"))
    return comment


def delete_comment(member: Member, comment: Comment) -> None:
    if not comment.is_in_care_of(member):
        raise RefusedError("Only its author, or the owner of what it is on, can delete a comment.")
    comment.delete()


@atomic
def appoint_editor(member: Member, film_list: FilmList, friend: Member) -> None:
    """Lets a friend edit a list, and tells them."""
    lists.add_editor(member, film_list, friend)
    text, url, about = "made you an editor of", film_list.get_absolute_url(), f"editor:{film_list.pk}"
    notify([friend.pk], member, text, url, about=about, kind=Kind.EDITOR, film_list=film_list)


def announce_arrival(newcomer: Member, inviter: Member) -> None:
    notify(
        [inviter.pk], newcomer, "joined on your invitation", newcomer.get_absolute_url(), about=f"join:{newcomer.pk}"
    )


def _check_shared(member: Member, post: Post) -> None:
    posts = Review.objects.all() if isinstance(post, Review) else FilmList.objects.named()
    if not posts.visible_to(member).filter(pk=post.pk, private=False).exists():
        raise RefusedError("Only a shared review or list takes likes and comments.")


def news_of(reaction: Like | Comment, phrase: str = "commented on your") -> dict[str, Any]:
    """A notification's fields. The title that follows its text is looked up when it is read."""
    post = reaction.post
    noun = "review of" if isinstance(post, Review) else "list"
    if isinstance(reaction, Like):
        news = {"kind": Kind.LIKE, "about": f"like:{key_of(post)}", "url": post.get_absolute_url()}
        return {**news, "text": f"liked your {noun}", **on(post)}
    news = {"kind": Kind.COMMENT, "about": f"comment:{reaction.pk}", "url": reaction.get_absolute_url()}
    return {**news, "text": f"{phrase} {noun}", "comment": reaction, **on(post)}
