from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.exports.limits import BETWEEN_EDITIONS, DOWNLOAD_LIFE
from filmtrust.exports.models import UNFINISHED, Edition, Event, Export, Researcher, State
from filmtrust.exports.participants import Roll, still_stands
from filmtrust.jobs.models import Job, Kind

EXPLANATIONS: dict[str, str] = {
    State.FAILED: "Something went wrong on our side. Request it again, or tell an admin.",
    State.EXPIRED: "Its time is up.",
    State.WITHDRAWN: "A member has left, been suspended or changed what they share since it was made.",
}
ACCESS_ENDED = "Your approval for this kind of export has ended."


@dataclass(frozen=True)
class Progress:
    """How a request stands now. All of it is fit to show the researcher."""

    export: Export
    state: State
    message: str = ""
    """The stage of the work, or why there is no download."""
    expires_at: datetime | None = None
    """Of a download that is ready."""

    @property
    def is_unfinished(self) -> bool:
        return self.state in UNFINISHED


def application_of(member: Member) -> Researcher | None:
    return Researcher.objects.filter(member=member).first()


def exports_of(member: Member) -> QuerySet[Export]:
    """A member's own requests, newest first."""
    exports = Export.objects.filter(researcher__member=member).select_related("researcher", "edition__reader")
    return exports.defer(*(f"edition__{name}" for name in Roll._fields)).order_by("-pk")


def events_of(member: Member) -> QuerySet[Event]:
    return Event.objects.filter(member=member)


def progress_of(export: Export) -> Progress:
    """It asks the database only about one that is under way or ready, and a researcher has at most one of each kind."""
    edition = export.edition
    state, ends = State(edition.state), download_ends(export)
    if ends and ends <= timezone.now():
        state = State.EXPIRED
    elif state in (*UNFINISHED, State.READY) and edition.kind not in export.researcher.kinds:
        return Progress(export, State.WITHDRAWN, ACCESS_ENDED)
    elif state in UNFINISHED and Job.objects.failed().filter(kind=Kind.EXPORT, subject=edition.pk).exists():
        state = State.FAILED
    elif state == State.READY and not still_stands(edition):
        state = State.WITHDRAWN
    return Progress(export, state, EXPLANATIONS.get(state, edition.message), ends if state == State.READY else None)


def download_ends(export: Export) -> datetime | None:
    made, expires = export.edition.made_at, export.edition.expires_at
    return min(max(export.created_at, made) + DOWNLOAD_LIFE, expires) if made and expires else None


def editions() -> QuerySet[Edition]:
    return Edition.objects.defer(*Roll._fields)


def next_edition_at(kind: str, reader: Member | None) -> datetime | None:
    """When another may be made, if that is not yet. One that was simulated, or never fetched, gave nothing away."""
    handed_out = editions().filter(kind=kind, reader=reader, was_downloaded=True, source=None)
    last = handed_out.filter(made_at__gt=timezone.now() - BETWEEN_EDITIONS).order_by("made_at").last()
    return last.made_at + BETWEEN_EDITIONS if last and last.made_at else None
