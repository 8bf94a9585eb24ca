"""The worker's part of an import. Each run does one short step, so members take turns and a crash loses nothing."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import timedelta
from functools import partial

import msgspec
from django.utils import timezone

from filmtrust.core.bulk import insert_rows, make_way, stored
from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Source
from filmtrust.core.text import fold
from filmtrust.core.transactions import take_turn
from filmtrust.films.selectors import present_ids, unused_films
from filmtrust.imports.bounds import hold_to_limits
from filmtrust.imports.history import History, Scale
from filmtrust.imports.models import IMPORTED, WAITING, Import, Item, Outcome, Status, Upload
from filmtrust.imports.readers import AmbiguousDatesError, read_history
from filmtrust.imports.resolving import Resolution, key_of, resolve
from filmtrust.imports.services import check_scale, move_to
from filmtrust.imports.writing import account, lists, withdraw_films, write_items
from filmtrust.jobs.models import Kind, Priority
from filmtrust.jobs.runner import Save
from filmtrust.jobs.services import announce_change, enqueue
from filmtrust.ratings.averages import keeping_tallies
from filmtrust.ratings.models import Rating
from filmtrust.recommendations.services import request_build

Finish = Callable[[Import], None]
"""The part of a step that writes. It is given the import, locked."""

ITEMS_PER_STEP = 1000
WORTH_A_BUILD = 1000
"""Until a build takes them in, this many shared ratings slow every refresh that reads them."""
PATIENCE = timedelta(days=7)
"""An import that waits this long for its member is cancelled."""


def step(import_id: int) -> Save:
    job = Import.objects.filter(pk=import_id).first()
    if job is None:
        return lambda: None
    finish = _prepare(job)

    def save() -> None:
        take_turn("imports", job.member_id)  # or two workers with the same diary would each find it missing
        # The member may have cancelled meanwhile, which asks for another step.
        if locked := Import.objects.select_for_update().filter(pk=job.pk, status=job.status).first():
            finish(locked)

    return save


def _prepare(job: Import) -> Finish:
    match job.status:
        case Status.READING:
            return _read(job)
        case Status.MATCHING:
            return _match_again(job)
        case Status.IMPORTING:
            make_way()
            return _write_some
        case Status.UNDOING:
            make_way()
            return _withdraw_some
    return _expire


def _read(job: Import) -> Finish:
    content = Upload.objects.filter(of=job).values_list("content", flat=True).first()
    scale = Scale(*job.chosen_scale) if job.chosen_scale else None
    try:
        history = read_history(bytes(content or b""), name=job.name, day_first=job.day_first, scale=scale)
        hold_to_limits(history)
        if scale:
            check_scale(scale, [one.rating.score for one in history.records if one.rating])
    except RefusedError as error:
        return partial(_refuse, error=error)
    return partial(_keep, history=history, resolutions=resolve(job.member, history.records))


def _refuse(job: Import, error: RefusedError) -> None:
    job.message = str(error)
    if isinstance(error, AmbiguousDatesError) and job.has_preview:
        _wait(job, Status.ASKING)
    else:
        Upload.objects.filter(of=job).delete()
        move_to(job, Status.FAILED)


def _keep(job: Import, history: History, resolutions: Sequence[Resolution]) -> None:
    Upload.objects.filter(of=job).delete()
    listed = present_ids(one.film for one in resolutions)
    rows = (
        (
            msgspec.json.encode(record).decode(),
            *(key_of(record), fold(record.film.title), record.rows, record.rating and record.rating.score),
            *(one.outcome.value, one.reason, listed.get(one.film), stored([*one.candidates])),
            *(one.is_loose, one.is_apart),
        )
        for record, one in zip(history.records, resolutions, strict=True)
    )
    columns = ["encoded", "key", "title_key", "rows", "score", "outcome", "reason", "film_id", "candidates"]
    columns += ["is_loose", "is_apart"]
    insert_rows(Item, columns, rows, common={"of_id": job.pk, "is_settled": False, "effect": ""})
    job.outline, job.message = msgspec.to_builtins(msgspec.structs.replace(history, records=[])), ""
    if job.restores_account is None:
        job.restores_account = not job.member.ratings.exists()
    if job.has_preview:
        _wait(job, Status.PREVIEW)
    else:
        move_to(job, Status.IMPORTING)


def _wait(job: Import, status: Status) -> None:
    move_to(job, status)
    enqueue(Kind.IMPORT, [job.pk], Priority.OWN_CHANGE, delay=PATIENCE)


def _expire(job: Import) -> None:
    if job.status in WAITING and job.created_at <= timezone.now() - PATIENCE:
        move_to(job, Status.UNDOING)


def _match_again(job: Import) -> Finish:
    items = list(job.items.order_by("pk"))
    resolutions = zip(items, resolve(job.member, [item.record for item in items]), strict=True)
    doubtful = {item.pk: one for item, one in resolutions if item.outcome == Outcome.REVIEW}

    def save(job: Import) -> None:
        listed = present_ids(one.film for one in doubtful.values())
        for pk, one in doubtful.items():
            job.items.filter(pk=pk, outcome=Outcome.REVIEW).update(**asdict(one) | {"film": listed.get(one.film)})
        move_to(job, Status.IMPORTING)

    return save


def _write_some(job: Import) -> None:
    if not job.has_started:
        job.has_started = True
        lists.make_lists(job, range(len(job.history.lists)))
    if items := list(job.items.filter(outcome__in=IMPORTED, effect="").order_by("pk")[:ITEMS_PER_STEP]):
        with keeping_tallies(job.member_id):
            write_items(job, items)
        move_to(job, Status.IMPORTING)
        return
    if job.restores_account and job.history.profile and job.earlier_profile is None:
        job.history.notes += account.restore(job)
        job.outline = msgspec.to_builtins(job.history)
    announce_change(job.member_id, shared=True)
    if Rating.objects.pooled().filter(source=job.source_id).count() >= WORTH_A_BUILD:
        request_build()
    move_to(job, Status.DONE)


def _withdraw_some(job: Import) -> None:
    written = job.items.exclude(effect="").filter(film__isnull=False).values_list("film", flat=True)
    if film_ids := set(written[:ITEMS_PER_STEP]):
        with keeping_tallies(job.member_id):
            withdraw_films(job, film_ids)
        move_to(job, Status.UNDOING)
        return
    if job.has_started:
        account.withdraw(job)
        lists.spare_lists_in_use(job)
        announce_change(job.member_id, shared=True)
    job.items.all().delete()
    Upload.objects.filter(of=job).delete()
    unused_films().filter(source=job.source_id or 0).delete()
    Source.objects.filter(pk=job.source_id or 0).delete()
    job.source, job.outline, job.earlier_profile, job.message = None, None, None, ""
    move_to(job, Status.UNDONE if job.has_started else Status.CANCELLED)
