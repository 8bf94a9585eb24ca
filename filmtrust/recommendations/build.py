"""The site-wide build: the blend, similarities and the blurred network, published whole."""

import hashlib
import time
from dataclasses import asdict
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.jobs.models import Job, Kind, Priority
from filmtrust.jobs.runner import Save
from filmtrust.jobs.services import enqueue
from filmtrust.recommendations import snapshots
from filmtrust.recommendations.background import current_background
from filmtrust.recommendations.materials import gather_materials, pooled_ratings
from filmtrust.recommendations.models import Build, Change, Outlook
from filmtrust.recommendations.shape import shape_of
from recommender.serving.snapshot import Snapshot

ACTIVE_WITHIN = timedelta(days=90)


def build(_: int) -> Save:
    # Read before the data: a change that comes later gets a new mark, which outlives this build.
    absorbed = list(Change.objects.values_list("pk", flat=True))
    background, started = current_background(), time.process_time()
    record = Build(member_count=Member.objects.count(), background=background.name if background else "")
    snapshot = Snapshot.build(gather_materials(pooled_ratings(), background))
    snapshots.save(snapshot, record.folder)
    _describe(record, snapshot)
    record.seconds = time.process_time() - started

    def publish() -> None:
        record.save()
        for start in range(0, len(absorbed), 10_000):
            Change.objects.filter(pk__in=absorbed[start : start + 10_000]).delete()
        members = Member.objects.filter(is_active=True).values_list("pk", flat=True)
        active = set(members.filter(last_login__gte=timezone.now() - ACTIVE_WITHIN))
        enqueue(Kind.REFRESH, active, Priority.ACTIVE_MEMBER)
        enqueue(Kind.REFRESH, set(members) - active, Priority.DORMANT_MEMBER)
        enqueue(Kind.TIDY, priority=Priority.LAST)

    return publish


def _describe(record: Build, snapshot: Snapshot) -> None:
    """Notes what staff may know of a build. One that a change of level set off looks just like the one before."""
    ratings, links = snapshot.ratings, snapshot.links
    record.rating_count = ratings.nnz
    record.network = asdict(shape_of(links, snapshots.ids(Member.objects.filter(is_active=True))))
    digest = hashlib.sha256(repr((record.background, record.network)).encode())
    for array in (snapshot.shelf.ids, ratings.data, ratings.indices, ratings.indptr, links.indices, links.indptr):
        digest.update(array.tobytes())
    record.digest = digest.hexdigest()
    previous = snapshots.current_build()
    record.learned_at = previous.learned_at if previous and previous.digest == record.digest else timezone.now()


def tidy(_: int) -> Save:
    """Deletes old builds once no outlook rests on them, and the files of builds that never finished."""
    folders = snapshots.stored_folders()

    def delete() -> None:
        Outlook.objects.filter(~Exists(Member.objects.filter(pk=OuterRef("pk")))).delete()
        building = Job.objects.filter(kind=Kind.BUILD, leased_until__isnull=False).exists()
        current = snapshots.current_build()
        unused = Build.objects.filter(outlooks=None, pk__lt=current.pk if current else 0)
        finished = {str(folder) for folder in Build.objects.values_list("folder", flat=True)}
        doomed = {str(folder) for folder in unused.values_list("folder", flat=True)}
        unused.delete()
        for folder in folders & doomed | (set() if building else folders - finished):
            transaction.on_commit(partial(snapshots.delete, folder))

    return delete
