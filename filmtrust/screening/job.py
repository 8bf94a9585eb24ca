"""What follows each build: noting who is vouched for, recounting the most rated films, and looking for clusters."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np
from django.db.models import Value

from filmtrust.accounts.models import Member, Visibility
from filmtrust.jobs.runner import Save
from filmtrust.ratings.averages import CROWDED, recount
from filmtrust.recommendations import snapshots
from filmtrust.recommendations.materials import pooled_ratings
from filmtrust.recommendations.vouching import record_vouching
from filmtrust.screening.lockstep import FEWEST_ACCOUNTS, Finding, Screen
from filmtrust.screening.models import Cluster
from filmtrust.screening.services import publish_findings
from filmtrust.trust.models import Link
from recommender.serving.entries import Entries, matrix_of


def screen(_: int) -> Save:
    record_vouching()
    ratings = pooled_ratings()
    recount(np.flatnonzero(np.bincount(ratings["target"]) >= CROWDED).tolist())
    return partial(publish_findings, list(_findings(ratings)))


def _findings(ratings: Entries) -> Iterator[tuple[Finding, bool]]:
    """Each with whether it is discreet. Friends-only profiles are set apart, so that no evidence tells of them."""
    follows = Link.objects.filter(following=True, truster__is_active=True)
    links = snapshots.entries(follows.values_list("truster", "trusted", Value(1)))
    hidden = snapshots.ids(Member.objects.filter(visibility=Visibility.FRIENDS))
    staff = snapshots.ids(Member.objects.filter(is_staff=True))
    dates = dict(Member.objects.filter(source=None).values_list("pk", "date_joined"))
    size = 1 + int(max(ids.max(initial=0) for ids in (ratings["source"], links["source"], links["target"])))
    joined = np.array([dates[pk].timestamp() if pk in dates else np.nan for pk in range(size)])
    stars = matrix_of(ratings, (size, 1 + int(ratings["target"].max(initial=0))))
    whole = Screen(stars, matrix_of(links, (size, size)), joined)
    shown = Screen(stars, matrix_of(links[~np.isin(links["source"], hidden)], (size, size)), joined)
    cleared = _cleared()
    for found in whole.findings():
        excused = [member for push in found.pushes for member in cleared[push.film]]
        members = np.setdiff1d(found.members, [*staff, *excused]).astype(int)
        for is_discreet in (False, True):
            part = shown.describe(members[np.isin(members, hidden) == is_discreet], aside=found.members)
            if len(part.members) >= FEWEST_ACCOUNTS and part.pushes:
                yield part, is_discreet


def _cleared() -> dict[int, list[int]]:
    """By film, the accounts whose ratings of it a moderator has marked as fine."""
    cleared = defaultdict[int, list[int]](list)
    for cluster in Cluster.objects.filter(status=Cluster.Status.FINE):
        members = list(cluster.suspects.values_list("member", flat=True))
        for film, *_ in cluster.pushes:
            cleared[film] += members
    return cleared
