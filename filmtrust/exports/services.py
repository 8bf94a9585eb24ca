"""Consent, applications, requests and downloads."""

from typing import Any, NamedTuple

from django.core.files import File
from django.urls import reverse
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Site
from filmtrust.core.transactions import atomic, take_turn
from filmtrust.exports import limits
from filmtrust.exports.files import retire_lapsed, storage
from filmtrust.exports.log import Action, record
from filmtrust.exports.models import (
    LONGEST_AFFILIATION,
    LONGEST_ANSWER,
    LONGEST_PURPOSE,
    UNFINISHED,
    Edition,
    Export,
    ExportKind,
    Researcher,
    State,
)
from filmtrust.exports.selectors import (
    application_of,
    download_ends,
    editions,
    events_of,
    exports_of,
    next_edition_at,
    progress_of,
)
from filmtrust.jobs.models import Kind, Priority
from filmtrust.jobs.services import enqueue
from filmtrust.social.notifications import notify, retract

Status = Researcher.Status


class Download(NamedTuple):
    file: "File[Any]"
    name: str


@atomic
def set_consent(member: Member, *, anonymised: bool, pseudonymised: bool) -> None:
    Member.objects.filter(pk=member.pk).update(
        in_anonymised_research=anonymised, in_pseudonymised_research=pseudonymised
    )
    member.in_anonymised_research, member.in_pseudonymised_research = anonymised, pseudonymised
    review_exports()


def review_exports() -> None:
    """Has the worker delete the files that may no longer be downloaded. Downloads stop at once, with or without it."""
    if editions().filter(state=State.READY).exists():
        enqueue(Kind.EXPORT)


@atomic
def apply(
    member: Member, *, purpose: str, affiliation: str, accepts_terms: bool, wants_pseudonymised: bool = False
) -> Researcher:
    """A new application replaces the old one, and ends any approval of that."""
    if not accepts_terms:
        raise RefusedError("To apply, accept the terms.")
    fields = {
        "purpose": _text(purpose, "The purpose", LONGEST_PURPOSE),
        "affiliation": _text(affiliation, "The affiliation", LONGEST_AFFILIATION),
        "wants_pseudonymised": wants_pseudonymised,
        "applied_at": timezone.now(),
    }
    take_turn("application", member.pk)
    limits.APPLICATIONS.check(member, events_of(member).filter(action=Action.APPLIED))
    unanswered = {"status": Status.WAITING, "may_have_pseudonymised": False, "answer": ""}
    researcher = Researcher.objects.update_or_create(member=member, defaults=fields | unanswered)[0]
    kind = ExportKind.PSEUDONYMISED if wants_pseudonymised else ExportKind.ANONYMISED
    record(member, Action.APPLIED, kind, researcher.affiliation)
    admins = Member.objects.filter(is_superuser=True, is_active=True).values_list("pk", flat=True)
    page = reverse("admin:exports_researcher_change", args=[researcher.pk])
    _announce(researcher, list(admins), member, "applied to be a researcher", page)
    return researcher


def approve(researcher: Researcher, *, by: Member, note: str = "") -> None:
    """For anonymised exports."""
    _answer(researcher, by, note, Status.APPROVED, "approved your research application")


def refuse(researcher: Researcher, *, by: Member, note: str = "") -> None:
    _answer(researcher, by, note, Status.REFUSED, "turned down your research application")


def revoke(researcher: Researcher, *, by: Member, note: str = "") -> None:
    _answer(researcher, by, note, Status.REVOKED, "ended your access to research exports")


def approve_pseudonymised(researcher: Researcher, *, by: Member, note: str = "") -> None:
    _answer(researcher, by, note, Status.APPROVED, "approved you for pseudonymised exports", pseudonymised=True)


def revoke_pseudonymised(researcher: Researcher, *, by: Member, note: str = "") -> None:
    _answer(researcher, by, note, Status.APPROVED, "ended your access to pseudonymised exports", pseudonymised=False)


@atomic
def request_export(member: Member, kind: str = ExportKind.ANONYMISED) -> Export:
    """Joins the edition that is ready or under way, else starts one. If it is too soon, the result is `REFUSED`."""
    researcher = application_of(member)
    if kind not in ExportKind.values:
        raise RefusedError("An export is either anonymised or pseudonymised.")
    if researcher is None or kind not in researcher.kinds:
        raise RefusedError(f"You need an admin’s approval for {kind} exports.")
    limits.REQUESTS.check(member, events_of(member).filter(action=Action.REQUESTED))
    list(Site.objects.select_for_update().values("pk"))  # so that two researchers cannot each start an edition
    retire_lapsed()
    edition = _edition(kind, member if kind == ExportKind.PSEUDONYMISED else None)
    record(member, Action.REQUESTED, kind, str(edition))
    if edition.state == State.REFUSED:
        record(member, Action.DECLINED, kind, edition.message)
    earlier = exports_of(member).filter(edition=edition).first()
    if earlier and not ((ends := download_ends(earlier)) and ends <= timezone.now()):
        return earlier
    return Export.objects.create(researcher=researcher, edition=edition)


@atomic
def download(export: Export) -> Download:
    """Logs the download, and opens the ZIP. Find the export through `selectors.exports_of`."""
    member, edition = export.researcher.member, export.edition
    progress = progress_of(export)
    if progress.state != State.READY:
        why = "It is not ready yet." if progress.is_unfinished else progress.message
        raise RefusedError(f"This export cannot be downloaded. {why}")
    limits.DOWNLOADS.check(member, events_of(member).filter(action=Action.DOWNLOADED))
    editions().filter(pk=edition.pk).update(was_downloaded=True)
    record(member, Action.DOWNLOADED, edition.kind, str(edition))
    name = f"filmtrust-{'simulated-' * bool(edition.source_id)}{edition.kind}-{edition.made_at:%F}.zip"
    try:
        return Download(storage().open(edition.file), name)
    except FileNotFoundError:
        raise RefusedError("This export’s file is gone. Request it again.") from None


def _edition(kind: str, reader: Member | None) -> Edition:
    edition = editions().filter(kind=kind, reader=reader, state__in=[*UNFINISHED, State.READY]).first()
    if edition is None and (when := next_edition_at(kind, reader)):
        message = (
            f"Comparing exports could single a member out, so they are made at least {limits.BETWEEN_EDITIONS.days} "
            f"days apart. Ask again after {when.day} {when:%B %Y}."
        )
        return Edition.objects.create(kind=kind, reader=reader, state=State.REFUSED, message=message)
    edition = edition or Edition.objects.create(kind=kind, reader=reader)
    if edition.state in UNFINISHED:
        enqueue(Kind.EXPORT, [edition.pk], Priority.LAST)  # which also revives a job that has failed
    return edition


@atomic
def _answer(
    researcher: Researcher, by: Member, note: str, status: Status, news: str, *, pseudonymised: bool | None = None
) -> None:
    """`pseudonymised` is None for an answer to the application as a whole."""
    present = Researcher.objects.select_for_update().get(pk=researcher.pk)
    if present.applied_at != researcher.applied_at:
        raise RefusedError(f"{researcher} has changed their application. Read it again.")
    is_approved = present.status == Status.APPROVED
    if (pseudonymised is not None or status == Status.REVOKED) and not is_approved:
        raise RefusedError(f"{researcher} is not an approved researcher.")
    if status == Status.REFUSED and is_approved:
        raise RefusedError(f"{researcher} is approved already. Revoke that instead.")
    if present.status == status and pseudonymised in (None, present.may_have_pseudonymised):
        return
    researcher.status, researcher.may_have_pseudonymised = status, bool(pseudonymised)
    researcher.answer = note.strip() and _text(note, "The note", LONGEST_ANSWER)
    researcher.save()
    action = Action.REVOKED if pseudonymised is False else Action(status)
    kind = (
        ExportKind.PSEUDONYMISED if pseudonymised is not None else ExportKind.ANONYMISED * (action == Action.APPROVED)
    )
    record(researcher.member, action, kind, researcher.answer, by=by)
    _announce(researcher, [researcher.member_id], by, news, reverse("research"))


def _announce(researcher: Researcher, recipients: list[int], actor: Member, text: str, url: str) -> None:
    """Follows any change to an application. Its news replaces the last, and files may have lost their reader."""
    retract(about := f"researcher:{researcher.pk}")
    notify(recipients, actor, text, url, about=about)
    review_exports()


def _text(text: str, name: str, longest: int) -> str:
    text = text.replace("\0", "").strip()
    if not 0 < len(text) <= longest:
        raise RefusedError(f"{name} must have from 1 to {longest:,} characters.")
    return text
