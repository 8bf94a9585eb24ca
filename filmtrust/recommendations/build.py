"""The site-wide build: the blend, similarities and the blurred network, published whole."""

import time
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.models import Site
from filmtrust.jobs.models import Job, Kind, Priority
from filmtrust.jobs.runner import Save
from filmtrust.jobs.services import enqueue
from filmtrust.ratings.models import Rating
from filmtrust.recommendations import snapshots
from filmtrust.recommendations.background import background_ratings, current_background
from filmtrust.recommendations.labels import fetch_labels
from filmtrust.recommendations.models import Background, Build, Change, Outlook
from filmtrust.recommendations.tags import fetch_tags
from filmtrust.trust.selectors import evidence_links, shared_links
from recommender.serving.snapshot import Snapshot

ACTIVE_WITHIN = timedelta(days=90)


def build(_: int) -> Save:
    # Read before the data: a change that comes later gets a new mark, which outlives this build.
    absorbed = list(Change.objects.values_list("pk", flat=True))
    background, started = current_background(), time.process_time()
    record = Build(member_count=Member.objects.count(), background=background.name if background else "")
    snapshots.save(_snapshot(background), record.folder)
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


def _snapshot(background: Background | None) -> Snapshot:
    # On a closed site, every account was invited or loaded.
    unchecked = Member.objects.filter(source=None) if Site.current().open_to_join else Member.objects.none()
    return Snapshot.build(
        snapshots.entries(Rating.objects.pooled().values_list("member", "film", "stars")),
        snapshots.entries(shared_links()),
        snapshots.SCALE,
        background=background_ratings(background),
        fetch_tags=fetch_tags,
        fetch_labels=fetch_labels,
        evidence=snapshots.entries(evidence_links().values_list("truster", "trusted", "shared_level")),
        admins=snapshots.ids(Member.objects.filter(is_superuser=True, is_active=True)),
        unchecked=snapshots.ids(unchecked),
    )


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
