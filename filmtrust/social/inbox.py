"""A member's notifications, as they stand today."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Window
from django.db.models.functions import RowNumber
from django.utils import timezone
from django.utils.text import Truncator

from filmtrust.accounts.models import Member
from filmtrust.core.paging import Page, paged, rows_for
from filmtrust.core.prepared import counted, fetch, fetch_sql
from filmtrust.ratings.markup import to_plain_line
from filmtrust.ratings.models import FilmList
from filmtrust.social.models import Like, Notification, post_is_visible
from filmtrust.trust.models import Link
from filmtrust.trust.visibility import follower_ids, may_address, may_see

Kind = Notification.Kind

KEPT_FOR = timedelta(days=90)
FOLLOWED = "followed you"
FOLLOWERS_URL = "/friends/?show=followers"
NAMED = 2
"""On one line. The rest are counted."""
LONGEST_QUOTE = 140
_LINE = ("about", "text", "is_read")
_NEWEST_FIRST = ("-created_at", "actor__username")


@dataclass(frozen=True)
class Line:
    """Reads: the actors, and so many others, the text, the title."""

    actors: list[Member]
    others: int
    text: str
    url: str
    is_read: bool
    at: datetime | None = None
    """None for follows."""
    title: str = ""
    quote: str = ""


def new_followers(member: Member) -> QuerySet[Member]:
    """Those of whom the member has not been told. A link's own date and id are not read: they can date a distrust."""
    known = Notification.objects.filter(recipient=member, kind=Kind.FOLLOW)
    follows = Link.objects.filter(trusted=member, following=True).exclude(truster__in=known.values("actor"))
    return Member.objects.filter(may_address(member), pk__in=follows.values("truster")).order_by("username")


def standing(member: Member) -> QuerySet[Notification]:
    """The notifications whose cause still stands, and may be seen."""
    likes = Like.objects.filter(member=OuterRef("actor"))
    liked = Q(Exists(likes.filter(review=OuterRef("review")))) | Exists(likes.filter(film_list=OuterRef("film_list")))
    editing = Exists(FilmList.objects.editable_by(member).filter(pk=OuterRef("film_list")))
    return Notification.objects.filter(
        may_see(member, "actor"),
        Q(kind=Kind.PLAIN)
        | Q(kind=Kind.FOLLOW, actor__in=follower_ids(member))
        | Q(liked, kind=Kind.LIKE)
        | Q(post_is_visible(member), kind=Kind.COMMENT)
        | Q(editing, kind=Kind.EDITOR),
        recipient=member,
    )


def signs_of_news(member: Member) -> list[QuerySet[Any, Any]]:
    """One has a row if `count_unread` may find any, which is dear to ask. The other has one for new followers' line."""
    stored = Notification.objects.filter(recipient=member, is_read=False).values("recipient")
    return [stored[:1], new_followers(member).order_by().values("pk")[:1]]


def count_unread(member: Member) -> int:
    """The lines, apart from that of new followers."""
    return int(fetch_sql(lambda: counted(standing(member).filter(is_read=False).values(*_LINE).distinct()))[0][0])


def lines(member: Member, number: int, size: int) -> Page[Line]:
    """The unread first, then the newest."""
    since, rows = timezone.now() - KEPT_FOR, rows_for(number, size)
    page = paged(fetch(lambda: _groups(member, since)[rows]), number, size)
    named = defaultdict(list)
    if samples := [group[-1] for group in page.items]:
        ids = fetch(lambda: _named(member, since, samples))
        for row in fetch(lambda: _in_full(ids)):
            named[row.about, row.text, row.is_read].append(row)
    stored = [_line(named[group[:3]], group[3]) for group in page.items if group[:3] in named]
    return Page((_new_followers_line(member) if number == 1 else []) + stored, number, page.has_next)


def _kept(member: Member, since: datetime) -> QuerySet[Notification]:
    return standing(member).filter(Q(is_read=False) | Q(created_at__gte=since))


def _groups(member: Member, since: datetime) -> QuerySet[Notification, tuple[Any, ...]]:
    groups = (
        _kept(member, since).values_list(*_LINE).annotate(count=Count("*"), latest=Max("created_at"), sample=Max("pk"))
    )
    return groups.order_by("is_read", "-latest", "about", "text")


def _named(member: Member, since: datetime, samples: list[int]) -> QuerySet[Notification, int]:
    """The latest few of each line that is about the same thing as one of the samples."""
    alike = _kept(member, since).filter(about__in=Notification.objects.filter(pk__in=samples).values("about"))
    ranked = alike.annotate(rank=Window(RowNumber(), partition_by=_LINE, order_by=_NEWEST_FIRST))
    return ranked.filter(rank__lte=NAMED).values_list("pk", flat=True)


def _in_full(ids: list[int]) -> QuerySet[Notification]:
    found = Notification.objects.filter(pk__in=ids).order_by(*_NEWEST_FIRST)
    return found.select_related("actor", "review__film", "film_list", "comment")


def _new_followers_line(member: Member) -> list[Line]:
    actors = fetch(lambda: new_followers(member).annotate(count=Window(Count("*")))[:NAMED])
    if not actors:
        return []
    return [Line(list(actors), actors[0].count - len(actors), FOLLOWED, FOLLOWERS_URL, is_read=False)]


def _line(rows: list[Notification], count: int) -> Line:
    first = rows[0]
    review, comment = first.review, first.comment
    may_quote = not (review and review.has_spoilers)
    return Line(
        [row.actor for row in rows],
        count - len(rows),
        first.text,
        first.url,
        first.is_read,
        at=None if first.kind == Kind.FOLLOW else first.created_at,
        title=review.film.title if review else first.film_list.name if first.film_list else "",
        quote=Truncator(to_plain_line(comment.text)).chars(LONGEST_QUOTE) if comment and may_quote else "",
    )
