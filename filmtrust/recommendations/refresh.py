"""A member's refresh: their standpoint, inferred trust and picks, from the snapshot and whatever changed since."""

import numpy as np
from django.db.models import Q

from filmtrust.accounts.models import Member
from filmtrust.core.models import Site
from filmtrust.jobs.models import Kind
from filmtrust.jobs.runner import Save
from filmtrust.jobs.services import enqueue
from filmtrust.ratings.models import Rating
from filmtrust.recommendations import snapshots, stored
from filmtrust.recommendations.genres import genre_trust
from filmtrust.recommendations.labels import fetch_labels
from filmtrust.recommendations.models import Change, Outlook
from filmtrust.recommendations.selectors import PICKS, passed_over
from filmtrust.recommendations.tags import fetch_tags
from filmtrust.recommendations.vouching import unvouched_friends
from filmtrust.trust.levels import DISTRUST
from filmtrust.trust.selectors import evidence_links, own_levels, shared_links
from filmtrust.trust.visibility import outside_network
from recommender.arrays import Ints
from recommender.serving.entries import ENTRY, Entries, Recent
from recommender.serving.forecast import Forecaster
from recommender.serving.picks import choose_picks
from recommender.serving.snapshot import Snapshot
from recommender.serving.standpoint import Method, Standpoint
from recommender.serving.view import View
from recommender.storage import to_bytes


def refresh(member_id: int) -> Save:
    member = Member.objects.filter(pk=member_id).first()
    if member is None:
        return lambda: None
    # Read before the build: if a newer one lands in between, these marks are merely more than are needed.
    changed = list(Change.objects.values_list("member", flat=True))
    build = snapshots.current_build()
    try:
        snapshot = snapshots.load(build)
    except stored.LostError:
        enqueue(Kind.BUILD)
        raise
    method = Method.NETWORK_ALONE if member.network_only else Method(Site.current().prediction_model)
    standpoint = Standpoint.of(_view(member, snapshot, changed), method)
    picks = choose_picks(Forecaster(snapshot, standpoint), passed_over(member), PICKS)
    trust = np.array([(member_id, *pair) for pair in standpoint.circle.inferred_trust(snapshot).items()], ENTRY)
    outlook = Outlook(
        member=member,
        build=build,
        picks=picks.tobytes(),
        standpoint=to_bytes(standpoint),
        inferred_trust=trust.tobytes(),
    )
    return outlook.save


def _view(member: Member, snapshot: Snapshot, changed: list[int]) -> View:
    """The site as this member may use it: their own levels and ratings exactly, others' blurred and shared."""
    levels, changed = own_levels(member), [*changed, *unvouched_friends([member])]
    own_links = np.array([(member.pk, other, level) for other, level in levels.items() if level != DISTRUST], ENTRY)
    their_links = snapshots.entries(shared_links().filter(truster__in=[pk for pk in changed if pk != member.pk]))
    evidence = dict(evidence_links().filter(truster=member).values_list("trusted", "level"))

    def fetch_ratings(members: Ints) -> Entries:
        usable = Rating.objects.filter(Q(private=False) | Q(member=member), member__in=members.tolist())
        return snapshots.entries(usable.values_list("member", "film", "stars"))

    return View(
        snapshot,
        member.pk,
        links=Recent(np.union1d(np.array(changed, int), [member.pk]), np.concatenate([own_links, their_links])),
        evidence=np.array(list(evidence), int),
        unlevelled=np.array([other for other, level in evidence.items() if level is None], int),
        distrusted=np.array([other for other, level in levels.items() if level == DISTRUST], int),
        hidden=snapshots.ids(outside_network(member)),
        fetch_ratings=fetch_ratings,
        fetch_tags=fetch_tags,
        fetch_labels=fetch_labels,
        genre_trust=genre_trust(member),
    )
