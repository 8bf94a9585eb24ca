"""A feed's items, with all that a reader is shown of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from filmtrust.accounts.models import Member, Viewer, Visibility
from filmtrust.core.models import Site
from filmtrust.core.prepared import fetch
from filmtrust.films.models import Film
from filmtrust.ratings.lists.selectors import add_covers, visible_lists, with_size
from filmtrust.ratings.models import FilmList, Rating, Viewing
from filmtrust.ratings.selectors import visible_reviews, visible_viewings, with_stars
from filmtrust.social.feed.events import Events, Kind
from filmtrust.social.feed.grouping import Act, Item, items_before
from filmtrust.social.selectors import DiscussedReview, with_reactions
from filmtrust.trust.visibility import friend_ids, visible_members

SHOWN_OF_A_BURST = 6


@dataclass(frozen=True)
class Take:
    """What a member made of one film."""

    film: Film
    stars: float | None
    viewing: Viewing | None
    review: DiscussedReview | None


@dataclass(frozen=True)
class Story:
    """It is about films or about lists: one, or the latest few of a burst."""

    member: Member
    at: datetime
    verb: str
    total: int
    takes: list[Take]
    lists: list[FilmList]
    """Each with its `size` and `covers`."""

    @property
    def left_out(self) -> int:
        return self.total - len(self.takes) - len(self.lists)


@dataclass(frozen=True)
class Feed:
    stories: list[Story]
    next_before: datetime | None


def friends_feed(member: Member, size: int, before: datetime | None = None) -> Feed:
    """What the people whom the member follows have shared, newest first. It reads no level."""
    friends = fetch(lambda: visible_members(member).filter(pk__in=friend_ids(member)).values_list("pk", "source__kind"))
    return _feed(member, friends, size, before)


def feed_of(viewer: Viewer, author: Member, size: int) -> Feed:
    return _feed(
        viewer, list(visible_members(viewer).filter(pk=author.pk).values_list("pk", "source__kind")), size, None
    )


def has_public_feed(member: Member) -> bool:
    return member.visibility == Visibility.PUBLIC and Site.current().open_to_visitors


def _feed(viewer: Viewer, authors: Sequence[tuple[int, str | None]], size: int, before: datetime | None) -> Feed:
    if not authors:
        return Feed([], None)
    items, next_before = items_before(Events(authors), before or timezone.now(), size)
    if not items:
        return Feed([], next_before)
    records = _Records(viewer, [act for item in items for act in item[:SHOWN_OF_A_BURST]])
    return Feed([story for item in items if (story := records.story(item))], next_before)


class _Records:
    """The rows behind some acts, read once for a whole page. Any that has just gone is left out."""

    def __init__(self, viewer: Viewer, acts: list[Act]) -> None:
        members, films = [act.member for act in acts], [act.film for act in acts]
        ratings, viewings, reviews, lists = (
            [act.records[kind] for act in acts if kind in act.records] for kind in Kind
        )
        self.members = _by_id(members, lambda: Member.objects.filter(pk__in=members))
        self.films = _by_id(films, lambda: Film.objects.filter(pk__in=films))
        self.ratings = _by_id(ratings, lambda: Rating.objects.visible_to(viewer).filter(pk__in=ratings).only("stars"))
        self.viewings = _by_id(viewings, lambda: visible_viewings(viewer).filter(pk__in=viewings))
        self.lists = _by_id(lists, lambda: with_size(visible_lists(viewer)).filter(pk__in=lists))
        add_covers(self.lists.values())
        written = _by_id(reviews, lambda: visible_reviews(viewer).filter(pk__in=reviews))
        rated = with_stars(viewer, list(written.values()))
        self.reviews = {item.review.pk: item for item in with_reactions(viewer, rated)}

    def story(self, item: Item) -> Story | None:
        shown, member = item[:SHOWN_OF_A_BURST], self.members.get(item[0].member)
        takes = [take for act in shown if (take := self._take(act))]
        lists = [found for act in shown if (found := self.lists.get(act.records.get(Kind.LIST, 0)))]
        if not (member and (takes or lists)):
            return None
        return Story(member, item[0].at, _verb(item, takes), len(item), takes, lists)

    def _take(self, act: Act) -> Take | None:
        rating = self.ratings.get(act.records.get(Kind.RATING, 0))
        viewing = self.viewings.get(act.records.get(Kind.VIEWING, 0))
        review = self.reviews.get(act.records.get(Kind.REVIEW, 0))
        if act.film not in self.films or not (rating or viewing or review):
            return None
        stars = (review and review.stars) or (viewing and viewing.shown_stars) or (rating and rating.stars)
        return Take(self.films[act.film], stars or None, viewing, review)


def _by_id(ids: list[int], write: Callable[[], QuerySet[Any]]) -> dict[int, Any]:
    return {row.pk: row for row in fetch(write)} if ids else {}


def _verb(item: Item, takes: list[Take]) -> str:
    kinds = {act.kind for act in item}
    if len(item) == 1 and kinds == {Kind.VIEWING} and takes[0].viewing:
        return "rewatched" if takes[0].viewing.is_rewatch else "watched"
    verbs = {Kind.RATING: "rated", Kind.REVIEW: "reviewed", Kind.LIST: "made"}
    return verbs.get(kinds.pop(), "logged") if len(kinds) == 1 else "logged or rated"
