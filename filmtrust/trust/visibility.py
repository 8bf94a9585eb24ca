"""Who may see whom. Every reader goes through these rules, and staff get no more than other members."""

from django.db.models import Q, QuerySet

from filmtrust.accounts.models import Member, Viewer, Visibility
from filmtrust.core.models import Site
from filmtrust.trust.models import Block, Link


def may_see(viewer: Viewer, member: str = "") -> Q:
    """The condition that the viewer may see a profile. `member` is the field that leads to it, if any."""
    at = f"{member}__" if member else ""
    if not isinstance(viewer, Member):
        if not Site.current().open_to_visitors:
            return Q(pk__in=[])
        return Q(**{f"{at}is_active": True, f"{at}visibility": Visibility.PUBLIC})
    followers = Link.objects.filter(trusted=viewer, following=True).values("truster")
    shown = Q(**{f"{at}visibility__in": [Visibility.MEMBERS, Visibility.PUBLIC]}) | Q(**{f"{at}pk__in": followers})
    return Q(**{f"{at}pk": viewer.pk}) | (shown & may_address(viewer, member))


def may_address(viewer: Member, member: str = "") -> Q:
    """The condition that the viewer may learn that a username exists, and follow it: no block, and no suspension."""
    at = f"{member}__" if member else ""
    blockers = Block.objects.filter(blocked=viewer).values("blocker")
    blocked = Block.objects.filter(blocker=viewer).values("blocked")
    return Q(**{f"{at}is_active": True}) & ~Q(**{f"{at}pk__in": blockers.union(blocked, all=True)})


def visible_members(viewer: Viewer) -> QuerySet[Member]:
    return Member.objects.filter(may_see(viewer))


def visible_follows(viewer: Viewer) -> QuerySet[Link]:
    """Follows between two profiles that the viewer may see, without their levels."""
    links = Link.objects.filter(may_see(viewer, "truster"), may_see(viewer, "trusted"), following=True)
    return links.defer("level", "shared_level")


def outside_network(member: Member) -> QuerySet[Member]:
    """Those whose ratings and follows must not reach the member through the network.

    Friends pass on what the member may see. Further out, only what every member may see is passed on.
    """
    friends = Link.objects.filter(truster=member, following=True).values("trusted")
    usable = may_see(member) & (Q(pk__in=friends) | ~Q(visibility=Visibility.FRIENDS))
    return Member.objects.exclude(usable).exclude(pk=member.pk)
