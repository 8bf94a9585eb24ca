"""The part of the network around a member that fits one drawing, from the follows that they may see."""

from dataclasses import dataclass

from django.db.models import Count, QuerySet

from filmtrust.accounts.models import Member
from filmtrust.affinity.follows import between, members_by_id, most_followed
from filmtrust.affinity.layout import INNER_PLACES, OUTER_PLACES, Point, lay_out
from filmtrust.core.grouping import by_first
from filmtrust.core.paging import Page, page_of
from filmtrust.core.prepared import fetch
from filmtrust.trust.levels import DISTRUST, band
from filmtrust.trust.models import Link
from filmtrust.trust.visibility import friend_ids, may_see, visible_members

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
    everyone = fetch(lambda: visible_members(member).filter(pk__in=friend_ids(member)).values_list("pk", flat=True))
    ties = (
        dict(fetch(lambda: between(everyone, everyone).values_list("truster").annotate(Count("trusted"))))
        if everyone
        else {}
    )
    shown = page_of(sorted(everyone, key=lambda pk: (-ties.get(pk, 0), pk)), page, FRIENDS_AT_ONCE)
    if not (friends := shown.items):
        return Network(Page([], page, has_next=False), [], len(everyone))
    room = slice(min(MOST_FURTHER, INNER_PLACES + OUTER_PLACES - len(friends)))
    further = fetch(lambda: most_followed(_outward(member, friends))[room])
    members = members_by_id([*friends, *further])
    starts, ends = list(members), [member.pk, *members]
    drawn = fetch(lambda: between(starts, ends).values_list("truster", "trusted"))
    links = sorted(link for link in drawn if link[0] in friends or link[1] not in further)
    follows, followers = by_first(links), by_first((end, start) for start, end in links)
    places, trust = lay_out(member.pk, friends, further, links), _trust(member) if with_trust else {}

    def nodes(ids: list[int]) -> list[Node]:
        found = [
            Node(
                member=members[pk],
                at=places[pk],
                is_friend=pk in friends,
                is_follower=member.pk in follows[pk],
                follows=[members[end] for end in follows[pk] if end in members],
                followers=[members[start] for start in followers[pk]],
                trust=trust.get(pk, ""),
            )
            for pk in ids
            if pk in members
        ]
        return sorted(found, key=lambda node: str(node.member).casefold())

    return Network(Page(nodes(friends), page, shown.has_next), nodes(further), len(everyone))


def _outward(member: Member, friends: list[int]) -> QuerySet[Link]:
    follows = Link.objects.filter(may_see(member, "trusted"), truster__in=friends, following=True)
    return follows.exclude(trusted__in=friend_ids(member)).exclude(trusted=member)


def _trust(member: Member) -> dict[int, str]:
    stated = fetch(lambda: member.links_out.exclude(level=None).values_list("trusted", "level"))
    return {pk: "distrust" if level == DISTRUST else TRUST[band(level)] for pk, level in stated}
