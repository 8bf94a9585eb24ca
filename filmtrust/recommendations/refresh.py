"""Makes outlooks from the snapshot and whatever changed since: one member's after a change, and all after a build."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

import numpy as np
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from filmtrust.accounts.models import ApiToken, Member
from filmtrust.core.bulk import insert_rows, overwriting
from filmtrust.core.models import Site
from filmtrust.jobs.models import Kind, Priority
from filmtrust.jobs.runner import Save
from filmtrust.jobs.services import enqueue
from filmtrust.recommendations import snapshots, stored
from filmtrust.recommendations.models import Build, Change, Outlook
from filmtrust.recommendations.selectors import PICKS, passed_over
from filmtrust.recommendations.services import request_build
from filmtrust.recommendations.views import views_of
from recommender.arrays import Ints
from recommender.serving.circle import CIRCLE_SIZE
from recommender.serving.entries import ENTRY
from recommender.serving.forecast import Forecaster
from recommender.serving.picks import choose_picks
from recommender.serving.standpoint import Method, Standpoint
from recommender.storage import to_bytes

MEMBERS_PER_JOB = 200
SMALL_SITE = 5000
"""Up to so many members, everyone's outlook is whole."""
ABOUT_WITHIN = timedelta(days=90)
"""As long as a session lasts."""
BRIEF_PICKS = 20

COLUMNS = ("member_id", "picks", "standpoint", "inferred_trust")
Row = tuple[int, bytes, bytes, bytes]


def refresh(member_id: int) -> Save:
    build, rows = _outlooks(Member.objects.filter(pk=member_id), whole=Q())

    def save() -> None:
        _store(rows, build, over="<=")
        if snapshots.current_build() != build:
            enqueue(Kind.REFRESH, [member_id], Priority.FRIENDS_CHANGE)

    return save


def request_picks(members: Iterable[int]) -> None:
    enqueue(Kind.PICK, {member // MEMBERS_PER_JOB for member in members})


def pick(block: int) -> Save:
    """On a large site, whoever is not about gets a brief outlook: their first picks, to show until a refresh."""
    since, start = timezone.now() - ABOUT_WITHIN, block * MEMBERS_PER_JOB
    members = Member.objects.filter(pk__gte=start, pk__lt=start + MEMBERS_PER_JOB, is_active=True)
    uses_api = Exists(ApiToken.objects.filter(member=OuterRef("pk"), last_used_at__gte=since))
    is_small = not (latest := snapshots.current_build()) or latest.member_count <= SMALL_SITE
    build, rows = _outlooks(members, whole=Q() if is_small else Q(last_login__gte=since) | Q(uses_api))

    def save() -> None:
        if build and Build.objects.filter(pk=build.pk).exists():
            # An outlook on this build came from a refresh, which may have read a later change.
            _store(rows, build, over="<")
        enqueue(Kind.TIDY)

    return save


def _store(rows: Sequence[Row], build: Build | None, over: str) -> None:
    """An outlook is replaced only if its build compares so with this one."""
    condition = f"WHERE old.build_id IS NULL OR old.build_id {over} excluded.build_id"
    replacing = f"{overwriting('member_id', [*COLUMNS[1:], 'build_id'])} {condition}"
    insert_rows(Outlook, COLUMNS, rows, common={"build_id": build and build.pk}, on_conflict=replacing)


def _outlooks(members: QuerySet[Member], whole: Q) -> tuple[Build | None, list[Row]]:
    network_only = dict(members.order_by("pk").values_list("pk", "network_only"))
    # Read before the build: if a newer one lands in between, these marks are merely more than are needed.
    changed = list(Change.objects.values_list("member", flat=True))
    build = snapshots.current_build()
    if not network_only:
        return build, []
    try:
        snapshot = snapshots.load(build)
    except stored.LostError:
        request_build()
        raise
    ids, usual = list(network_only), Method(Site.current().prediction_model)
    methods = [Method.NETWORK_ALONE if alone else usual for alone in network_only.values()]
    in_full = set(members.filter(whole).values_list("pk", flat=True) if whole else ids)
    # The blend's picks need no walk, and its reasons make do without one.
    sizes = [CIRCLE_SIZE * (pk in in_full or method != Method.BLEND) for pk, method in zip(ids, methods, strict=True)]
    seen, standpoints = passed_over(ids), Standpoint.of_each(views_of(ids, snapshot, changed), methods, sizes)
    return build, [_row(Forecaster(snapshot, each), seen[each.owner], each.owner in in_full) for each in standpoints]


def _row(forecaster: Forecaster, seen: Ints, is_whole: bool) -> Row:
    standpoint = forecaster.standpoint
    picks = choose_picks(forecaster, seen, PICKS if is_whole else BRIEF_PICKS).tobytes()
    if not is_whole:
        return standpoint.owner, picks, b"", b""
    trust = [(standpoint.owner, *pair) for pair in standpoint.circle.inferred_trust(forecaster.snapshot).items()]
    return standpoint.owner, picks, to_bytes(standpoint), np.array(trust, ENTRY).tobytes()
