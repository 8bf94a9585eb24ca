from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from filmtrust.accounts.models import Member, Viewer
from filmtrust.accounts.selectors import named
from filmtrust.core.paging import Page, paged, rows_for
from filmtrust.core.prepared import counted, fetch, fetch_first, fetch_sql
from filmtrust.core.text import fold
from filmtrust.trust.levels import DEFAULT_LEVEL, DISTRUST
from filmtrust.trust.models import GenreLevel, Link
from filmtrust.trust.visibility import follower_ids, friend_ids, may_address, may_see, visible_members


@dataclass(frozen=True)
class Acquaintance:
    """Another member, as one viewer knows them. Only the viewer's own level is ever here."""

    member: Member
    is_visible: bool
    is_followed: bool
    is_follower: bool
    level: int | None

    @property
    def name(self) -> str:
        """A hidden profile shows its username alone."""
        return str(self.member) if self.is_visible else self.member.username

    @property
    def is_distrusted(self) -> bool:
        return self.level == DISTRUST


def acquaintances(viewer: Member, members: Iterable[Member]) -> list[Acquaintance]:
    members = list(members)
    ids = [member.pk for member in members]
    known = {pk: rest for pk, *rest in fetch(lambda: _standings(viewer, ids))} if ids else {}
    standings = (known.get(pk, (False, False, False, None)) for pk in ids)
    return [
        Acquaintance(member, bool(is_visible), bool(is_followed), is_follower, level)
        for member, (is_visible, is_followed, is_follower, level) in zip(members, standings, strict=True)
    ]


def _standings(viewer: Member, ids: list[int]) -> QuerySet[Member, tuple[Any, ...]]:
    link = Link.objects.filter(truster=viewer, trusted=OuterRef("pk"))
    found = Member.objects.filter(pk__in=ids).annotate(
        is_visible=may_see(viewer),
        is_followed=Subquery(link.values("following")),
        is_follower=Exists(Link.objects.filter(truster=OuterRef("pk"), trusted=viewer, following=True)),
        level=Subquery(link.values("level")),
    )
    return found.values_list("pk", "is_visible", "is_followed", "is_follower", "level")


def visible_member(viewer: Viewer, username: str) -> Member | None:
    return fetch_first(lambda: named(username).filter(may_see(viewer))) if username.isprintable() else None


def addressable(viewer: Member, username: str) -> Member | None:
    return fetch_first(lambda: named(username).filter(may_address(viewer))) if username.isprintable() else None


def _others(viewer: Member) -> QuerySet[Member]:
    return Member.objects.filter(may_address(viewer)).exclude(pk=viewer.pk).order_by("username")


def friends(member: Member) -> QuerySet[Member]:
    """The people whom the member follows, by name: an order by level would show on a shared screen."""
    return _others(member).filter(pk__in=friend_ids(member))


def followers(member: Member) -> QuerySet[Member]:
    return _others(member).filter(pk__in=follower_ids(member))


def mutual_friends(member: Member) -> QuerySet[Member]:
    return friends(member).filter(pk__in=follower_ids(member))


def distrusted(member: Member) -> QuerySet[Member]:
    return _others(member).filter(pk__in=member.links_out.filter(level=DISTRUST).values("trusted"))


def blocked(member: Member) -> QuerySet[Member]:
    return Member.objects.filter(blocks_in__blocker=member).order_by("username")


class Circle(StrEnum):
    FOLLOWING = "following"
    FOLLOWERS = "followers"
    MUTUAL = "mutual"
    DISTRUSTED = "distrusted"
    BLOCKED = "blocked"

    def of(self, member: Member) -> QuerySet[Member]:
        return dict(zip(Circle, (friends, followers, mutual_friends, distrusted, blocked), strict=True))[self](member)


def circle_sizes(member: Member) -> dict[str, int]:
    [sizes] = fetch_sql(lambda: counted(*(circle.of(member).order_by().values("pk") for circle in Circle)))
    return dict(zip(map(str, Circle), sizes, strict=True))


def followed_page(viewer: Viewer, member: Member, number: int, size: int) -> Page[Member]:
    rows = rows_for(number, size)
    return paged(fetch(lambda: followed_by(viewer, member)[rows]), number, size)


def followed_by(viewer: Viewer, member: Member) -> QuerySet[Member]:
    """Someone's friends, as far as the viewer may see them."""
    is_shown = Exists(visible_members(viewer).filter(pk=member.pk))
    return visible_members(viewer).filter(is_shown, pk__in=friend_ids(member)).order_by("username")


def find_people(viewer: Member, query: str) -> QuerySet[Member]:
    """Visible profiles by part of a name, newest first. A hidden one is found only by its whole username."""
    query = query.strip().removeprefix("@")
    if not query:
        return _others(viewer).filter(may_see(viewer)).order_by("-pk")
    matches = Q(username__icontains=query)
    if fold(query):
        matches |= Q(search_key__contains=fold(query))
    is_named = Q(pk__in=named(query).values("pk"))
    return _others(viewer).filter(matches, may_see(viewer) | is_named)  # indexes answer `matches` on its own


def own_levels(member: Member) -> dict[int, int]:
    """The member's exact level for everyone they follow or distrust. For that member's own use alone."""
    levels = fetch(lambda: Link.objects.filter(truster=member).values_list("trusted", "level"))
    return {trusted: level or DEFAULT_LEVEL for trusted, level in levels}


def own_genre_levels(members: Iterable[int]) -> QuerySet[GenreLevel, tuple[int, int, str, int]]:
    """The levels by genre that are in force, as (member, friend, genre, level). Each is for its member's use alone."""
    in_force = GenreLevel.objects.filter(link__truster__in=members).exclude(link__level=DISTRUST)
    return in_force.values_list("link__truster", "link__trusted", "genre__name", "level")


def genre_levels_for(member: Member, other: Member) -> dict[str, int]:
    """Those for one friend, in order of genre."""
    levels = fetch(lambda: own_genre_levels([member.pk]).filter(link__trusted=other).order_by("genre__name"))
    return {genre: level for *_, genre, level in levels}


def own_link(member: Member, other: Member) -> Link | None:
    return fetch_first(lambda: Link.objects.filter(truster=member, trusted=other))


def shared_links() -> QuerySet[Link, tuple[int, int, int]]:
    """Every follow as (truster, trusted, blurred level)."""
    return Link.objects.filter(following=True).values_list("truster", "trusted", "shared_level")


def evidence_links() -> QuerySet[Link]:
    """Follows that the blend learns from. They stay so when given a level, which then can only add to their pull."""
    return Link.objects.filter(following=True, is_evidence=True)
