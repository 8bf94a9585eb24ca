"""Makes up simulated members' likes and comments, and the notifications that they would have caused."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from random import Random

from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils import timezone

from filmtrust.community.camps import FILM_BUFFS
from filmtrust.community.phrases import review_of
from filmtrust.core.models import Source
from filmtrust.ratings.models import FilmList, Rating, Review, Viewing
from filmtrust.social.inbox import KEPT_FOR
from filmtrust.social.models import Comment, Like, Notification, Post, on
from filmtrust.social.services import news_of
from filmtrust.trust.models import Link

LATEST_POSTS = 120
"""Of each kind, these draw likes and comments, and so do all of the demo account's."""
LATEST_RATINGS = 45
"""Of the film buffs' and the demo account's friends', every third of these gains a review."""
UNREAD_FOR = timedelta(days=7)
ON_REVIEWS = (
    "This is the nudge I needed. It goes on the watchlist.",
    "We saw two different films, and I preferred mine.",
    "Well put. I could not have said it in fewer words.",
    "It is better the second time, I promise.",
    "You are right about nearly all of it. We can argue about the rest on Friday.",
    "Did you also spend ||the last ten minutes|| holding your breath?",
    "I came to disagree, and now I am not so sure.",
    "What should I watch *next*, if this one worked for me?",
)
ON_LISTS = (
    "That is my next month sorted.",
    "A fine list, in quite the wrong order.",
    "I have seen half of these, and now I trust the other half.",
    "There is one glaring omission, and you know which.",
)


def add_chatter(source: Source, member_ids: Sequence[int]) -> None:
    """It is all by simulated members and on their posts, so it goes when they do."""
    random, now, demo = Random(0), timezone.now(), member_ids[FILM_BUFFS[0]]
    _review_the_latest(source, [member_ids[buff] for buff in FILM_BUFFS], demo, random)
    followers = defaultdict(list)
    follows = Link.objects.filter(truster__source=source, following=True).order_by("pk")
    for follower, followed in follows.values_list("truster", "trusted"):
        followers[followed].append(follower)
    likes, comments = [], []
    for post, made in _posts(source, demo):
        readers, lines = followers[post.member_id], ON_REVIEWS if isinstance(post, Review) else ON_LISTS
        is_demos = post.member_id == demo
        for reader in random.sample(readers, min(len(readers), random.randint(is_demos, 6))):
            likes.append(Like(member_id=reader, created_at=_after(made, now, random), **on(post)))
        count = min(len(readers), random.choice([is_demos, 0, 1, 2]))
        for reader, text in zip(random.sample(readers, count), random.sample(lines, count), strict=True):
            comments.append(Comment(member_id=reader, text=text, created_at=_after(made, now, random), **on(post)))
    Like.objects.bulk_create(likes)
    Comment.objects.bulk_create(sorted(comments, key=lambda comment: comment.created_at))
    reactions: list[Like | Comment] = [*likes, *comments]
    Notification.objects.bulk_create(
        Notification(
            recipient_id=demo,
            actor_id=reaction.member_id,
            created_at=reaction.created_at,
            is_read=now - reaction.created_at > UNREAD_FOR,
            **news_of(reaction),
        )
        for reaction in reactions
        if reaction.post.member_id == demo and now - reaction.created_at < KEPT_FOR
    )


def _review_the_latest(source: Source, buffs: list[int], demo: int, random: Random) -> None:
    """Reviews are rare, so without these a feed would open on ratings alone."""
    friends = Link.objects.filter(truster=demo).values("trusted")
    same = {"member": OuterRef("member"), "film": OuterRef("film")}
    ratings = Rating.objects.filter(Q(member__in=buffs) | Q(member__in=friends), source=source)
    logged = Viewing.objects.filter(**same, logged_at=OuterRef("rated_at")).values("pk")[:1]
    latest = ratings.exclude(Exists(Review.objects.filter(**same))).annotate(viewing=Subquery(logged))
    Review.objects.bulk_create(
        Review(
            member_id=rating.member_id,
            film=rating.film,
            viewing_id=rating.viewing,
            text=review_of(rating.film, rating.stars, random),
            written_at=rating.rated_at,
            source=source,
        )
        for rating in list(latest.select_related("film").order_by("-rated_at")[:LATEST_RATINGS])[::3]
    )


def _posts(source: Source, demo: int) -> Iterator[tuple[Post, datetime]]:
    reviews = Review.objects.filter(source=source).order_by("-written_at", "pk")
    for review in dict.fromkeys([*reviews[:LATEST_POSTS], *reviews.filter(member=demo)]):
        yield review, review.written_at or source.created_at
    lists = FilmList.objects.named().filter(source=source).order_by("-created_at", "pk")
    for film_list in dict.fromkeys([*lists[:LATEST_POSTS], *lists.filter(member=demo)]):
        yield film_list, film_list.created_at


def _after(made: datetime, now: datetime, random: Random) -> datetime:
    return made + (now - made) * random.random()
