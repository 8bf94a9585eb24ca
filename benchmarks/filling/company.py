"""What members do with those they follow: likes, comments, movie nights, and the notifications of them."""

import numpy as np
from django.db.models import F
from django.utils import timezone

from benchmarks.filling.tables import DAY, NOW, Table, drawn, joined, or_null, ranks, since, some_of
from filmtrust.community.chatter import ON_REVIEWS, UNREAD_FOR
from filmtrust.nights.models import Guest, Night, Reply
from filmtrust.social.inbox import FOLLOWED, FOLLOWERS_URL, KEPT_FOR
from filmtrust.social.models import Comment, Like, Notification
from filmtrust.social.services import news_of

MODELS = (Like, Comment, Notification, Night, Guest)
NIGHT_NAMES = ("Popcorn at mine", "Film club", "Friday on the sofa", "Something we have all missed")


def add(random, follows, reviews, lists, films, fame):
    """`follows` are sorted by follower."""
    posts = joined(_posts(reviews, reviews["id"], 0, "written_at"), _posts(lists, 0, lists["id"], "created_at"))
    audiences = follows.take(np.argsort(follows["trusted_id"], kind="stable"))
    _add_reactions(random, Like, posts, audiences, share=0.05)
    _add_reactions(random, Comment, posts, audiences, share=0.01)
    known = audiences.take(audiences["created_at"] < NOW - np.timedelta64(UNREAD_FOR))
    Table(recipient_id=known["trusted_id"], actor_id=known["truster_id"], created_at=known["created_at"]).stored(
        Notification,
        by="created_at",
        kind=Notification.Kind.FOLLOW.value,
        about="follow:",
        text=FOLLOWED,
        url=FOLLOWERS_URL,
        is_read=True,
    )
    _add_nights(random, follows, films, fame)


def _posts(table, reviews, lists, moment):
    none = np.zeros(len(table), int)
    posts = Table(owner=table["member_id"], review_id=none + reviews, film_list_id=none + lists, at=table[moment])
    return posts.take(~table["private"])


def _add_reactions(random, model, posts, audiences, share):
    """About this share of an author's followers react to a post, and far more to a few posts."""
    followers = np.bincount(audiences["trusted_id"], minlength=posts["owner"].max() + 1)[posts["owner"]]
    counts = random.poisson(share * followers * random.lognormal(-0.5, 1, len(posts)))
    places, rows = some_of(random, audiences["trusted_id"], posts["owner"], counts)
    reactions = Table(
        member_id=audiences["truster_id"][rows],
        review_id=or_null(posts["review_id"][places]),
        film_list_id=or_null(posts["film_list_id"][places]),
        created_at=np.minimum(since(random, posts["at"][places]), posts["at"][places] + 10 * DAY),
    )
    if model is Comment:
        reactions["text"] = drawn(random, ON_REVIEWS, len(reactions))
    reactions.stored(model, by="created_at")


def add_news():
    """Of the reactions that are recent enough to be told of."""
    now = timezone.now()
    for model in (Like, Comment):
        recent = model.objects.filter(created_at__gt=now - KEPT_FOR).select_related("review", "film_list")
        news = (
            Notification(
                recipient_id=reaction.post.member_id,
                actor_id=reaction.member_id,
                created_at=reaction.created_at,
                is_read=now - reaction.created_at > UNREAD_FOR,
                **news_of(reaction),
            )
            for reaction in recent
        )
        Notification.objects.bulk_create(news, batch_size=1000)


def _add_nights(random, follows, films, fame):
    """Most are past, with a film. The shortlists of the others are drawn up when their pages are first opened."""
    hosts = follows["truster_id"][random.random(len(follows)) < 0.01]
    dates = NOW.astype("datetime64[D]") + random.integers(-200, 30, len(hosts)) * DAY
    nights = Table(host_id=hosts, name=drawn(random, NIGHT_NAMES, len(hosts)), date=dates)
    nights["film_id"] = or_null(random.choice(films, len(hosts), p=fame) * (dates < NOW))
    nights["created_at"] = np.minimum(dates - 7 * DAY, NOW)
    ids = nights.stored(Night)["id"]
    Night.objects.exclude(film=None).update(settled_at=F("created_at"))
    places, rows = some_of(random, follows["truster_id"], hosts, random.integers(2, 9, len(hosts)))
    replies = np.where(ranks(places) % 4 == 3, Reply.INVITED.value, Reply.GOING.value)
    invited = Table(night_id=ids[places], member_id=follows["trusted_id"][rows], reply=replies)
    joined(Table(night_id=ids, member_id=hosts, reply=np.full(len(hosts), Reply.GOING.value)), invited).stored(Guest)
