from collections import Counter
from collections.abc import Collection, Sequence

from django.contrib.admin.models import CHANGE, LogEntry
from django.db import transaction

from filmtrust.accounts.models import Member
from filmtrust.community.membership import set_many_suspended
from filmtrust.core.bulk import batches
from filmtrust.core.errors import RefusedError
from filmtrust.screening.lockstep import Finding
from filmtrust.screening.models import Cluster, Suspect

Status = Cluster.Status


@transaction.atomic
def publish_findings(findings: Sequence[tuple[Finding, bool]]) -> None:
    """They replace the waiting clusters. One that has accounts of an old cluster keeps its number and history."""
    waiting = Cluster.objects.select_for_update().filter(status=Status.WAITING).in_bulk()
    was_in = dict(Suspect.objects.filter(cluster__status=Status.WAITING).values_list("member", "cluster"))
    for finding, is_discreet in findings:
        batched = (Member.objects.filter(pk__in=batch, is_active=True) for batch in batches(finding.members.tolist()))
        members = [pk for found in batched for pk in found.values_list("pk", flat=True)]
        if len(members) < len(finding.members):
            continue  # some were suspended or deleted meanwhile, so another screening follows
        old = Counter(was_in[pk] for pk in members if was_in.get(pk) in waiting)
        cluster = waiting.pop(old.most_common(1)[0][0]) if old else Cluster()
        cluster.is_discreet, cluster.pushes = is_discreet, finding.pushes
        cluster.followed_inside, cluster.followed_outside = finding.followed_inside, finding.followed_outside
        cluster.save()
        cluster.suspects.all().delete()
        Suspect.objects.bulk_create(Suspect(cluster=cluster, member_id=pk) for pk in members)
    Cluster.objects.filter(pk__in=waiting).delete()


@transaction.atomic
def suspend(moderator: Member, cluster: Cluster, member_ids: Collection[int]) -> str:
    """Suspends those of them who are in the cluster, and are not staff. Each of these services says what it did."""
    _move(cluster, [Status.WAITING, Status.SUSPENDED], Status.SUSPENDED)
    possible = cluster.suspects.filter(member__is_active=True, member__is_staff=False, member__is_superuser=False)
    chosen = set(possible.values_list("member", flat=True)).intersection(member_ids)
    if not chosen:
        raise RefusedError("None of those accounts is left to suspend.")
    _set_suspended(moderator, cluster, chosen, True)
    return _log(moderator, cluster, f"Suspended: {len(chosen):,}.")


@transaction.atomic
def reopen(moderator: Member, cluster: Cluster) -> str:
    """Undoes either answer. Anyone who was suspended for another reason stays so."""
    _move(cluster, [Status.SUSPENDED, Status.FINE], Status.WAITING)
    suspended = set(cluster.suspects.filter(was_suspended=True).values_list("member", flat=True))
    if suspended:
        _set_suspended(moderator, cluster, suspended, False)
    return _log(moderator, cluster, f"Reinstated: {len(suspended):,}." if suspended else "No longer marked as fine.")


@transaction.atomic
def mark_fine(moderator: Member, cluster: Cluster) -> str:
    """Its accounts are not listed again for these films. It vouches for nobody."""
    _move(cluster, [Status.WAITING], Status.FINE)
    return _log(moderator, cluster, "Marked as fine.")


def _move(cluster: Cluster, old: list[Status], new: Status) -> None:
    if not Cluster.objects.filter(pk=cluster.pk, status__in=old).update(status=new):
        raise RefusedError("This cluster has changed. Look at it again.")


def _set_suspended(moderator: Member, cluster: Cluster, member_ids: Collection[int], suspended: bool) -> None:
    set_many_suspended(member_ids, suspended)
    words = f"{'Suspended' if suspended else 'Reinstated'} with cluster {cluster.pk}."
    for batch in batches(member_ids):
        cluster.suspects.filter(member__in=batch).update(was_suspended=suspended)
        LogEntry.objects.log_actions(moderator.pk, Member.objects.filter(pk__in=batch), CHANGE, words)


def _log(moderator: Member, cluster: Cluster, words: str) -> str:
    LogEntry.objects.log_actions(moderator.pk, Cluster.objects.filter(pk=cluster.pk), CHANGE, words)
    return words
