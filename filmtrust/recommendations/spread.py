"""Passes a member's change on: to their followers now, and to everyone else with the next build."""

from datetime import timedelta
from functools import partial

from django.db.models import Exists, OuterRef
from django.utils import timezone

from filmtrust.jobs.models import Kind, Priority
from filmtrust.jobs.runner import Save
from filmtrust.jobs.services import enqueue
from filmtrust.recommendations.models import Change, Outlook
from filmtrust.recommendations.snapshots import current_build
from filmtrust.trust.models import Link

PATIENCE_PER_MEMBER = timedelta(seconds=0.2)
"""A build refreshes everyone, so a larger site waits longer between builds."""
MOST_PATIENCE = timedelta(hours=6)
SMALL_SITE = 30
ENOUGH_CHANGED = 0.05
REST_PER_SECOND = 30
"""After a build, the site rests this many times its cost, which a background makes high even for a few members."""
FREE_SECONDS = 3


def spread(member_id: int) -> Save:
    return partial(_spread, member_id)


def _spread(member_id: int) -> None:
    enqueue(Kind.BUILD, delay=_build_delay())
    Change.objects.filter(member=member_id).delete()
    Change.objects.create(member_id=member_id)
    followers = Link.objects.filter(trusted=member_id, following=True).values_list("truster", flat=True)
    # A brief outlook is refreshed when its member comes back.
    away = Outlook.objects.filter(member=OuterRef("truster"), standpoint=b"")
    enqueue(Kind.REFRESH, list(followers.exclude(Exists(away))), Priority.FRIENDS_CHANGE)


def _build_delay() -> timedelta:
    build = current_build()
    if build is None:
        return timedelta()
    rest = timedelta(seconds=REST_PER_SECOND * (build.seconds - FREE_SECONDS)) - (timezone.now() - build.built_at)
    members = build.member_count
    is_urgent = members <= SMALL_SITE or Change.objects.count() >= max(SMALL_SITE, ENOUGH_CHANGED * members)
    return min(max(rest, timedelta() if is_urgent else PATIENCE_PER_MEMBER * members), MOST_PATIENCE)
