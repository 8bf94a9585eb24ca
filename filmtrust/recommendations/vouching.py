"""Who counts in full on a site that is, or has been, open to sign-ups."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import accumulate

from django.db.models import Exists, OuterRef
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.bulk import batches
from filmtrust.core.models import Site
from filmtrust.ratings.models import Rating
from filmtrust.trust.models import Link
from recommender.blend.guard import QUORUM_MEMBERS
from recommender.serving.vouching import vouched_newcomers


def find_strangers() -> set[int]:
    """The newcomers for whom nobody vouches now. It reads follows and invitations, and never a level."""
    active = Member.objects.filter(is_active=True)
    newcomers = active.filter(is_founder=False, is_staff=False)
    inviters = dict(newcomers.values_list("pk", "invited_by"))
    if not inviters:
        return set()
    follows = Link.objects.filter(following=True, trusted__is_founder=False).values_list("truster", "trusted")
    founders = set(active.exclude(is_founder=False, is_staff=False).values_list("pk", flat=True))
    admins = set(active.filter(is_superuser=True).values_list("pk", flat=True))
    vouched = vouched_newcomers(inviters, follows, founders, admins)
    if (days := Site.current().vouch_after_days) is not None:
        vouched.update(newcomers.filter(date_joined__lte=timezone.now() - timedelta(days)).values_list("pk", flat=True))
    return inviters.keys() - vouched if _is_quorum(founders | vouched) else set()


def record_vouching() -> None:
    """Notes it on each member, for pages to go by. Whoever joins meanwhile is left as they are."""
    noted = dict(Member.objects.filter(is_founder=False, is_active=True).values_list("pk", "is_vouched"))
    strangers = find_strangers()
    for was_vouched in (True, False):
        wrong = (pk for pk, is_vouched in noted.items() if is_vouched == was_vouched == (pk in strangers))
        for batch in batches(wrong):
            Member.objects.filter(pk__in=batch).update(is_vouched=not was_vouched)


def unvouched_friends(members: Iterable[int]) -> list[int]:
    """A snapshot holds only some of their ratings, so for those who follow them they are read afresh."""
    follows = Link.objects.filter(truster__in=members, following=True, trusted__is_vouched=False)
    return list(follows.values_list("trusted", flat=True))


def _is_quorum(vouched: set[int]) -> bool:
    """Whether enough of them have rated anything to overrule anyone."""
    raters = Member.objects.filter(Exists(Rating.objects.pooled().filter(member=OuterRef("pk"))))
    counts = (raters.filter(pk__in=batch).count() for batch in batches(vouched, 1000))
    return any(total >= QUORUM_MEMBERS for total in accumulate(counts))
