"""What a member can do with an import. The worker does the rest, in `steps`."""

import hashlib
from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Source
from filmtrust.core.transactions import a_moment_ago, atomic, take_turn
from filmtrust.films.models import Film
from filmtrust.films.selectors import present_ids
from filmtrust.imports.history import Scale
from filmtrust.imports.models import STANDING, WAITING, WORKING, Effect, Import, Item, Outcome, Sharing, Status, Upload
from filmtrust.imports.readers import check_size
from filmtrust.imports.selectors import scores
from filmtrust.imports.writing import move_items
from filmtrust.jobs.models import Job, Kind, Priority
from filmtrust.jobs.services import announce_change, enqueue, retry
from filmtrust.ratings.averages import keeping_tallies

MOST_OPEN = 20
MOST_A_DAY = 200


@atomic
def start_import(
    member: Member,
    content: bytes,
    name: str = "",
    *,
    preview: bool = True,
    sharing: str = Sharing.RATINGS,
    scale: Scale | None = None,
    day_first: bool | None = None,
    restore_account: bool | None = None,
) -> Import:
    """Without a `preview`, it goes on to import the file as soon as it is read."""
    check_size(content)
    if scale:
        check_scale(scale, [])
    choices = repr((name, preview, sharing, scale, day_first, restore_account))
    digest = hashlib.sha256(choices.encode() + content).hexdigest()
    take_turn("uploads", member.pk)
    same = member.imports.filter(digest=digest, created_at__gt=a_moment_ago())
    if twin := same.filter(status__in=[Status.READING, *WAITING, Status.IMPORTING]).first():
        return twin
    if member.imports.filter(status__in=WORKING + WAITING).count() >= MOST_OPEN:
        raise RefusedError(f"You have {MOST_OPEN} unfinished imports, which is the limit. Start or cancel one.")
    if member.imports.filter(created_at__gt=timezone.now() - timedelta(days=1)).count() >= MOST_A_DAY:
        raise RefusedError(f"You have uploaded {MOST_A_DAY} files in a day, which is the limit.")
    job = Import.objects.create(
        member=member,
        source=Source.objects.create(kind=Source.Kind.IMPORT),
        name="".join(filter(str.isprintable, name))[-200:],
        digest=digest,
        has_preview=preview,
        sharing=sharing,
        chosen_scale=scale,
        day_first=day_first,
        restores_account=restore_account,
    )
    Upload.objects.create(of=job, content=content)
    move_to(job, Status.READING)
    return job


@atomic
def answer_dates(job: Import, *, day_first: bool) -> None:
    job = _locked(job, Status.ASKING)
    job.day_first = day_first
    move_to(job, Status.READING)


@atomic
def confirm(
    job: Import, *, sharing: str | None = None, scale: Scale | None = None, restore_account: bool | None = None
) -> None:
    """Starts an import that is in preview. A choice that is left out stays as it was."""
    job = _locked(job, Status.PREVIEW)
    if scale:
        check_scale(scale, scores(job))
    job.sharing, job.chosen_scale = sharing or job.sharing, scale or job.chosen_scale
    job.restores_account = job.restores_account if restore_account is None else restore_account
    move_to(job, Status.IMPORTING)


@atomic
def undo(job: Import) -> None:
    """Cancels an import at any stage, and takes out whatever it has written."""
    job = _locked(job, *Status)
    if job.source_id:
        move_to(job, Status.UNDOING)


@atomic
def discard(job: Import) -> None:
    """Forgets an import that has written nothing, or has been undone."""
    job = _locked(job, Status.READING, *WAITING, Status.FAILED, Status.CANCELLED, Status.UNDONE)
    Job.objects.filter(kind=Kind.IMPORT, subject=job.pk).delete()
    Source.objects.filter(pk=job.source_id or 0).delete()
    job.delete()


@atomic
def carry_on(job: Import) -> None:
    """Gives an import whose job has failed another try."""
    job = _locked(job, *WORKING)
    retry(Job.objects.filter(kind=Kind.IMPORT, subject=job.pk))
    move_to(job, Status(job.status))


@atomic
def match_again(job: Import) -> None:
    """Matches the doubtful items against today's catalogue."""
    move_to(_locked(job, Status.DONE), Status.MATCHING)


@atomic
def accept_likeliest(job: Import) -> None:
    """Settles each doubtful item on its first candidate, unless another item has that film."""
    job = _locked(job, Status.PREVIEW, Status.DONE)
    doubtful = list(job.items.filter(outcome=Outcome.REVIEW).order_by("pk").values_list("pk", "candidates"))
    present = present_ids(candidates[0] for _, candidates in doubtful)
    taken = set(job.items.values_list("film", flat=True))
    for pk, candidates in doubtful:
        if (film := present.get(candidates[0])) and film not in taken:
            taken.add(film)
            job.items.filter(pk=pk).update(
                outcome=Outcome.MATCHED, film=film, is_settled=True, is_loose=True, reason=""
            )
    if job.status == Status.DONE:
        move_to(job, Status.IMPORTING)


@atomic
def use_files_ratings(job: Import) -> None:
    """Lets the file's ratings replace those that were kept for being newer, or of unknown age."""
    job = _locked(job, Status.DONE)
    job.overwrites = True
    job.items.filter(effect=Effect.KEPT).update(effect="")
    move_to(job, Status.IMPORTING)


COMMANDS = {
    "undo": undo,
    "carry-on": carry_on,
    "match-again": match_again,
    "accept-likeliest": accept_likeliest,
    "use-files-ratings": use_files_ratings,
}
"""By the names that pages and the API give them."""


@atomic
def settle(item: Item, outcome: Outcome, film: Film | None = None) -> None:
    """Matches an item to a `film`, gives it a new one, or skips it. What it wrote moves, in every import of it."""
    job = _locked(item.of, Status.PREVIEW, *STANDING)
    item.refresh_from_db()
    if item.outcome == Outcome.ERROR or item.record.skipped:
        raise RefusedError("That row is not a film that can be imported.")
    if (outcome == Outcome.MATCHED) != bool(film) or outcome in (Outcome.REVIEW, Outcome.ERROR):
        raise RefusedError("Choose a film, or add a new one, or skip it.")
    if outcome == item.outcome == Outcome.CREATED:
        return
    earlier, items = item.film_id, job.items.filter(pk=item.pk)
    if film and film.pk == earlier:
        items.update(is_settled=True)
        item.refresh_from_db()
        return
    if job.has_started and earlier:
        standing = Import.objects.select_for_update().filter(member=job.member_id, status__in=STANDING)
        items = Item.objects.filter(of__in=list(standing.order_by("pk")), key=item.key, film=earlier)
    items = Item.objects.filter(pk__in=list(items.values_list("pk", flat=True)))
    reason = "You left it out." if outcome == Outcome.SKIPPED else ""
    marks = {"is_settled": True, "is_apart": outcome == Outcome.CREATED, "is_loose": outcome == Outcome.MATCHED}
    items.update(outcome=outcome, film=film, effect="", reason=reason, **marks)
    if job.has_started:
        with keeping_tallies(job.member_id):
            move_items(list(items.select_related("of").order_by("of", "pk")), earlier)
        announce_change(job.member_id, shared=True)
    item.refresh_from_db()


def check_scale(scale: Scale, values: Iterable[float]) -> None:
    if not -1e6 <= scale.low < scale.high <= 1e6:
        raise RefusedError("A scale runs from a lower number to a higher one.")
    if outside := [score for score in values if not scale.low <= score <= scale.high]:
        raise RefusedError(f"The file has a score of {outside[0]:g}, outside {scale.low:g} to {scale.high:g}.")


def move_to(job: Import, status: Status) -> None:
    job.status = status
    job.save()
    if status in WORKING:
        enqueue(Kind.IMPORT, [job.pk], Priority.OWN_CHANGE)


def _locked(job: Import, *statuses: Status) -> Import:
    job = Import.objects.select_for_update().get(pk=job.pk)
    if job.status not in statuses:
        raise RefusedError(f"That cannot be done now. The import’s status is “{job.get_status_display()}”.")
    return job
