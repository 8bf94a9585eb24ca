"""The part of the network around a member that fits one drawing, from the follows that they may see."""

from dataclasses import dataclass

from django.db.models import Count, F

from filmtrust.accounts.models import Member
from filmtrust.affinity.follows import members_by_id, most_followed
from filmtrust.affinity.layout import INNER_PLACES, OUTER_PLACES, Point, lay_out
from filmtrust.core.paging import Page, page_of
from filmtrust.trust.levels import DISTRUST, band
from filmtrust.trust.visibility import friend_ids, visible_follows, visible_members

FRIENDS_AT_ONCE = 26
MOST_FURTHER = 14
TRUST = {3: "low", 6: "middling", 9: "high"}


@dataclass(frozen=True)
class Node:
    member: Member
    at: Point
    is_friend: bool
    is_follower: bool
    follows: list[Member]
    """Among the others who are drawn. Follows between two people who are not friends are left out."""
    followers: list[Member]
    trust: str
    """The viewer's own, as a word: low, middling, high or distrust. Empty unless asked for, and stated."""


@dataclass(frozen=True)
class Network:
    friends: Page[Node]
    further: list[Node]
    friend_count: int


def network_of(member: Member, page: int = 1, *, with_trust: bool = False) -> Network:
    """Friends who follow the most other friends come first. No level affects who is drawn, or where."""
    follows = visible_follows(member)
    everyone = list(visible_members(member).filter(pk__in=friend_ids(member)).values_list("pk", flat=True))
    ties = _ties(member)
    shown = page_of(sorted(everyone, key=lambda pk: (-ties.get(pk, 0), pk)), page, FRIENDS_AT_ONCE)
    friends = shown.items
    outward = follows.filter(truster__in=friends).exclude(trusted__in=friend_ids(member)).exclude(trusted=member)
    further = most_followed(outward, min(MOST_FURTHER, INNER_PLACES + OUTER_PLACES - len(friends)))
    members = members_by_id([*friends, *further])
    drawn = follows.filter(truster__in=members, trusted__in=[member.pk, *members]).values_list("truster", "trusted")
    links = sorted(link for link in drawn if not set(link) <= set(further))
    places, trust = lay_out(member.pk, friends, further, links), _trust(member) if with_trust else {}

    def nodes(ids: list[int]) -> list[Node]:
        found = [
            Node(
                member=members[pk],
                at=places[pk],
                is_friend=pk in friends,
                is_follower=(pk, member.pk) in links,
                follows=[members[end] for start, end in links if start == pk and end in members],
                followers=[members[start] for start, end in links if end == pk],
                trust=trust.get(pk, ""),
            )
            for pk in ids
            if pk in members
        ]
        return sorted(found, key=lambda node: str(node.member).casefold())

    return Network(Page(nodes(friends), page, shown.has_next), nodes(further), len(everyone))


def _ties(member: Member) -> dict[int, int]:
    """How many of the member's friends each of them follows."""
    # Adding 0 keeps SQLite from looking up every pair of friends.
    follows = visible_follows(member).filter(truster__in=friend_ids(member)).alias(end=F("trusted") + 0)
    return dict(follows.filter(end__in=friend_ids(member)).values_list("truster").annotate(Count("trusted")))


def _trust(member: Member) -> dict[int, str]:
    stated = member.links_out.exclude(level=None).values_list("trusted", "level")
    return {pk: "distrust" if level == DISTRUST else TRUST[band(level)] for pk, level in stated}
