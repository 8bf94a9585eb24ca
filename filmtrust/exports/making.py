"""Making an export, for the worker or the command line."""

import hmac
import uuid
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files import File
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.models import Site, Source
from filmtrust.exports.files import retire_lapsed, storage
from filmtrust.exports.limits import EDITION_LIFE
from filmtrust.exports.log import Action, record
from filmtrust.exports.models import UNFINISHED, Edition, ExportKind, State
from filmtrust.exports.participants import Roll, film_table, lone_simulation, participants, read_data, still_stands
from filmtrust.exports.selectors import editions
from filmtrust.jobs.models import Kind, Priority
from filmtrust.jobs.runner import Save
from filmtrust.jobs.services import enqueue
from recommender.anonymity import Export, ExportRefusedError, anonymise, pseudonymise
from recommender.anonymity.folder import check_folder


class Made(NamedTuple):
    export: Export
    roll: Roll
    simulation: Source | None


def make(kind: str, reader: Member | None, report: Callable[[str], None] = lambda stage: None) -> Made:
    report("Reading ratings and follows")
    simulation = lone_simulation()
    members = participants(kind, reader, simulation)
    roll = Roll.call(members)
    data = read_data(members, roll, simulation)
    try:
        if kind == ExportKind.ANONYMISED:
            report("Making people up, and testing that nobody can be found")
            secret = hmac.digest(Site.current().blur_secret.encode(), b"research exports", "sha256").hex()
            export = anonymise(data, film_table(data), secret=secret)
        else:
            report("Replacing ids, and measuring the risk")
            export = pseudonymise(data, film_table(data))
    except ExportRefusedError as error:
        raise ExportRefusedError(f"{error} Only real members who opted in count.") from None
    return Made(replace(export, is_simulated=simulation is not None), roll, simulation)


def write_export(folder: Path, kind: str) -> Export:
    """For whoever runs the server. They can read the database, so they get today's data, with no wait."""
    check_folder(folder)
    try:
        export = make(kind, None).export
    except ExportRefusedError as error:
        record(None, Action.DECLINED, kind, str(error))
        raise
    export.write(folder)
    record(None, Action.WRITTEN, kind, "Simulated" * export.is_simulated)
    return export


def run_export(edition_id: int) -> Save:
    """Makes an edition if it is waiting. Every run also deletes the files that have lapsed."""
    retire_lapsed()
    unfinished = editions().filter(pk=edition_id, state__in=UNFINISHED)
    if (edition := unfinished.first()) is None:
        return lambda: None

    def report(stage: str) -> None:
        unfinished.update(state=State.BUILDING, message=stage)

    try:
        made = make(edition.kind, edition.reader, report)
    except ExportRefusedError as error:
        reason = str(error)
        return lambda: _decline(edition, reason)
    report("Packing the files")
    name = _store(made.export, f"{edition.pk}-{uuid.uuid4().hex}.zip")
    return lambda: _publish(edition, made, name)


def _store(export: Export, name: str) -> str:
    with TemporaryDirectory() as folder, TemporaryFile() as packed:
        export.write(folder)
        with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
            for path in sorted(Path(folder).iterdir()):
                archive.write(path, path.name)
        return storage().save(name, File(packed))


def _decline(edition: Edition, reason: str) -> None:
    editions().filter(pk=edition.pk).update(state=State.REFUSED, message=reason)
    for export in edition.exports.select_related("researcher__member"):
        record(export.researcher.member, Action.DECLINED, edition.kind, reason)


def _publish(edition: Edition, made: Made, name: str) -> None:
    """If someone withdrew while it was being made, it is made again."""
    row, now = editions().filter(pk=edition.pk), timezone.now()
    roll = {field: ids.tobytes() for field, ids in made.roll._asdict().items()}
    row.update(state=State.READY, **roll)
    if still_stands(edition):
        facts = {"file": name, "size": storage().size(name), "counts": made.export.counts, "source": made.simulation}
        row.update(message="", made_at=now, expires_at=now + EDITION_LIFE[edition.kind], **facts)
        # Under a subject of its own, or a request that is still queued would bring it forward.
        enqueue(Kind.EXPORT, [-edition.pk], Priority.LAST, delay=EDITION_LIFE[edition.kind])
    else:
        storage().delete(name)
        row.update(state=State.WAITING, message="", **dict.fromkeys(roll, b""))
        enqueue(Kind.EXPORT, [edition.pk], Priority.LAST)
