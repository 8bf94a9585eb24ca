"""Makes a finished snapshot the current one, and clears away those before it."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.bulk import batches
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import Save
from filmtrust.jobs.services import enqueue
from filmtrust.recommendations import snapshots, stored
from filmtrust.recommendations.models import Build, Change, Draft, Outlook, Step
from filmtrust.recommendations.refresh import request_picks
from filmtrust.recommendations.shape import shape_of
from recommender.serving.snapshot import Snapshot

SPARED_FOR_PICKS = 20
"""So many builds may land while a job chooses picks on an earlier one."""


def new_build(snapshot: Snapshot, background: str) -> Build:
    """Stores a snapshot, and notes what staff may know of it. A change of level alone leaves no trace there."""
    ratings, links = snapshot.ratings, snapshot.links
    network = asdict(shape_of(links, snapshots.ids(Member.objects.filter(is_active=True))))
    digest = hashlib.sha256(repr((background, network)).encode())
    for array in (snapshot.shelf.ids, ratings.data, ratings.indices, ratings.indptr, links.indices, links.indptr):
        digest.update(array.data)
    previous = snapshots.current_build()
    return Build(
        key=stored.write(snapshot, durably=True),
        member_count=Member.objects.count(),
        rating_count=ratings.nnz,
        background=background,
        network=network,
        digest=digest.hexdigest(),
        learned_at=previous.learned_at if previous and previous.digest == digest.hexdigest() else timezone.now(),
    )


def publish(build: Build, absorbed: list[int], seconds: float) -> None:
    """Any draft goes, as it is this build's or an older one's."""
    discard(Draft.objects.all())
    build.seconds = seconds
    build.save()
    for changes in batches(absorbed):
        Change.objects.filter(pk__in=changes).delete()
    request_picks(Member.objects.filter(is_active=True).values_list("pk", flat=True))
    enqueue(Kind.SCREEN)  # in its turn, or builds that follow one another would keep it waiting for ever
    enqueue(Kind.TIDY)


def discard(drafts: QuerySet[Draft]) -> bool:
    """Returns whether there were any. Their files go too, as the next tidy-up waits for a build that succeeds."""
    keys = [key for pair in drafts.values_list("materials", "steps__result") for key in pair if key]
    drafts.delete()
    _delete_files(set(keys))
    return bool(keys)


def tidy(_: int) -> Save:
    """Deletes old builds once no outlook rests on them, and every file that nothing names."""
    files = stored.keys()

    def delete() -> None:
        # A suspended member gets no new picks, so theirs would keep an old build, and all that is in it, for good.
        Outlook.objects.filter(~Exists(Member.objects.filter(pk=OuterRef("pk"), is_active=True))).delete()
        # Read before the names: a job that is running may have written a file that it has yet to name.
        is_writing = Job.objects.filter(kind__in=[Kind.BUILD, Kind.STEP], leased_until__isnull=False).exists()
        is_picking = Job.objects.filter(kind=Kind.PICK, leased_until__isnull=False).exists()
        latest = Build.objects.order_by("-pk").values("pk")[: SPARED_FOR_PICKS if is_picking else 1]
        unused = Build.objects.filter(outlooks=None).exclude(pk__in=latest)
        doomed = set(unused.values_list("key", flat=True))
        Build.objects.filter(key__in=doomed).delete()
        if not is_writing:
            named = Build.objects.values_list("key").union(
                Draft.objects.values_list("materials"), Step.objects.values_list("result")
            )
            doomed |= files - {key for (key,) in named}
        _delete_files(doomed)

    return delete


def _delete_files(keys: Iterable[UUID]) -> None:
    for key in keys:
        transaction.on_commit(partial(stored.delete, key))
