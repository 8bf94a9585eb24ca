"""Who may see whom. Every reader goes through these rules, and staff get no more than other members."""

from collections.abc import Sequence

import numpy as np
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL

from filmtrust.accounts.models import Member, Viewer, Visibility
from filmtrust.core.grouping import by_first
from filmtrust.core.models import Site
from filmtrust.trust.models import Block, Link
from recommender.arrays import Ints, positions

# These three are in nearly every query, and the ORM takes longer to build a subquery than the database to run it.


def friend_ids(member: Member) -> RawSQL:
    return RawSQL("SELECT trusted_id FROM trust_link WHERE truster_id = %s AND following", [member.pk])


def follower_ids(member: Member) -> RawSQL:
    return RawSQL("SELECT truster_id FROM trust_link WHERE trusted_id = %s AND following", [member.pk])


def _blocked_either_way(member: Member) -> RawSQL:
    blockers = "SELECT blocker_id FROM trust_block WHERE blocked_id = %s"
    return RawSQL(f"{blockers} UNION ALL SELECT blocked_id FROM trust_block WHERE blocker_id = %s", [member.pk] * 2)


def may_see(viewer: Viewer, member: str = "") -> Q:
    """The condition that the viewer may see a profile. `member` is the field that leads to it, if any."""
    at = f"{member}__" if member else ""
    if not isinstance(viewer, Member):
        if not Site.current().open_to_visitors:
            return Q(pk__in=[])
        return Q(**{f"{at}is_active": True, f"{at}visibility": Visibility.PUBLIC})
    shown = Q(**{f"{at}visibility__in": [Visibility.MEMBERS, Visibility.PUBLIC]}) | Q(
        **{f"{at}pk__in": follower_ids(viewer)}
    )
    return Q(**{f"{at}pk": viewer.pk}) | (shown & may_address(viewer, member))


def may_address(viewer: Member, member: str = "") -> Q:
    """The condition that the viewer may learn that a username exists, and follow it: no block, and no suspension."""
    at = f"{member}__" if member else ""
    return Q(**{f"{at}is_active": True}) & ~Q(**{f"{at}pk__in": _blocked_either_way(viewer)})


def visible_members(viewer: Viewer) -> QuerySet[Member]:
    return Member.objects.filter(may_see(viewer))


def visible_follows(viewer: Viewer) -> QuerySet[Link]:
    """Follows between two profiles that the viewer may see, without their levels."""
    links = Link.objects.filter(may_see(viewer, "truster"), may_see(viewer, "trusted"), following=True)
    return links.defer("level", "shared_level")


def outside_networks(members: Sequence[int]) -> dict[int, Ints]:
    """For each of some members, those whose ratings and follows must not reach them through the network.

    Friends pass on what the member may see. Further out, only what every member may see is passed on, and only by
    the vouched. This is `may_see` for many viewers at once, and a test holds the two together.
    """
    is_reserved = Q(is_active=False) | Q(visibility=Visibility.FRIENDS) | Q(is_vouched=False)
    reserved = np.fromiter(Member.objects.filter(is_reserved).values_list("pk", flat=True), np.int32)
    follows_back = Link.objects.filter(truster=OuterRef("trusted"), trusted=OuterRef("truster"), following=True)
    is_shown = ~Q(trusted__visibility=Visibility.FRIENDS) | Exists(follows_back)
    follows = Link.objects.filter(is_shown, truster__in=members, following=True, trusted__is_active=True)
    friends = by_first(follows.values_list("truster", "trusted") if len(reserved) else ())
    blocks = Block.objects.filter(Q(blocker__in=members) | Q(blocked__in=members)).values_list("blocker", "blocked")
    barred = by_first(pair for one, other in blocks for pair in ((one, other), (other, one)))
    return {
        pk: np.append(reserved[positions(reserved, np.array([pk, *friends[pk]])) < 0], np.array(barred[pk], np.int32))
        for pk in members
    }
