from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from filmtrust.accounts.models import Member, Viewer
from filmtrust.accounts.selectors import named
from filmtrust.core.text import fold
from filmtrust.trust.levels import DISTRUST
from filmtrust.trust.models import GenreLevel, Link
from filmtrust.trust.visibility import follower_ids, friend_ids, may_address, may_see, visible_follows, visible_members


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
    visible = set(visible_members(viewer).filter(pk__in=[member.pk for member in members]).values_list("pk", flat=True))
    links = {link.trusted_id: link for link in viewer.links_out.filter(trusted__in=members)}
    follows_in = viewer.links_in.filter(truster__in=members, following=True)
    follower_ids = set(follows_in.values_list("truster", flat=True))
    return [
        Acquaintance(
            member,
            is_visible=member.pk in visible,
            is_followed=member.pk in links and links[member.pk].following,
            is_follower=member.pk in follower_ids,
            level=links[member.pk].level if member.pk in links else None,
        )
        for member in members
    ]


def addressable(viewer: Member, username: str) -> QuerySet[Member]:
    return named(username).filter(may_address(viewer))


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


def followed_by(viewer: Viewer, member: Member) -> QuerySet[Member]:
    """Someone's friends, as far as the viewer may see them."""
    follows = visible_follows(viewer).filter(truster=member)
    return Member.objects.filter(pk__in=follows.values("trusted")).order_by("username")


def find_people(viewer: Member, query: str) -> QuerySet[Member]:
    """Visible profiles by part of a name, newest first. A hidden one is found only by its whole username."""
    query = query.strip().removeprefix("@")
    matches = Q(username__icontains=query)
    if fold(query):
        matches |= Q(search_key__contains=fold(query))
    found = _others(viewer).filter((may_see(viewer) & matches) | Q(pk__in=named(query).values("pk")))
    return found.order_by("username" if query else "-pk")


def own_levels(member: Member) -> dict[int, int]:
    """The member's exact level for everyone they follow or distrust. For that member's own use alone."""
    return {link.trusted_id: link.effective_level for link in member.links_out.only("truster", "trusted", "level")}


def own_genre_levels(members: Iterable[int]) -> QuerySet[GenreLevel, tuple[int, int, str, int]]:
    """The levels by genre that are in force, as (member, friend, genre, level). Each is for its member's use alone."""
    in_force = GenreLevel.objects.filter(link__truster__in=members).exclude(link__level=DISTRUST)
    return in_force.values_list("link__truster", "link__trusted", "genre__name", "level")


def genre_levels_for(member: Member, other: Member) -> dict[str, int]:
    """Those for one friend, in order of genre."""
    levels = own_genre_levels([member.pk]).filter(link__trusted=other).order_by("genre__name")
    return {genre: level for *_, genre, level in levels}


def own_link(member: Member, other: Member) -> Link | None:
    return member.links_out.filter(trusted=other).first()


def shared_links() -> QuerySet[Link, tuple[int, int, int]]:
    """Every follow as (truster, trusted, blurred level)."""
    return Link.objects.filter(following=True).values_list("truster", "trusted", "shared_level")


def evidence_links() -> QuerySet[Link]:
    """Follows that the blend learns from. They stay so when given a level, which then can only add to their pull."""
    return Link.objects.filter(following=True, is_evidence=True)
