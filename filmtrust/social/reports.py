"""Complaints to the moderators. Nothing here tells the reported member."""

from typing import TypeAlias

from django.db.models import QuerySet
from django.utils.text import Truncator

from filmtrust.accounts.models import Member
from filmtrust.accounts.services import update_profile
from filmtrust.core.errors import RefusedError
from filmtrust.core.transactions import atomic, take_turn
from filmtrust.ratings.checks import check_length
from filmtrust.ratings.lists.selectors import items_of, visible_lists
from filmtrust.ratings.models import FilmList, Review
from filmtrust.ratings.selectors import visible_reviews
from filmtrust.social import limits
from filmtrust.social.models import LONGEST_DETAILS, Comment, Report
from filmtrust.social.selectors import visible_comments
from filmtrust.trust.visibility import visible_members

Subject: TypeAlias = Member | Review | Comment | FilmList

LONGEST_COPY = 50_000
MOST_NOTES_COPIED = 200
_MODELS: dict[str, type[Subject]] = {
    Report.Kind.MEMBER: Member,
    Report.Kind.REVIEW: Review,
    Report.Kind.COMMENT: Comment,
    Report.Kind.LIST: FilmList,
}


def reportable(member: Member, kind: str) -> QuerySet[Subject]:
    """All of one kind that the member may see, except their own."""
    if kind == Report.Kind.MEMBER:
        return visible_members(member).exclude(pk=member.pk)
    if kind == Report.Kind.COMMENT:
        return visible_comments(member).exclude(member=member)
    return (visible_reviews if kind == Report.Kind.REVIEW else visible_lists)(member).exclude(member=member)


def author_of(subject: Subject) -> Member:
    return subject if isinstance(subject, Member) else subject.member


def copy_of(subject: Subject) -> str:
    """The words that anyone who may see the subject can read there."""
    if isinstance(subject, Member):
        parts = [f"{subject} (@{subject.username})", subject.bio]
    elif isinstance(subject, Review):
        parts = [f"A review of {subject.film}" + ", marked as having spoilers" * subject.has_spoilers, subject.text]
    elif isinstance(subject, FilmList):
        noted = items_of(subject).exclude(note="")[:MOST_NOTES_COPIED]
        parts = [subject.name, subject.description, *(f"{item.film}: {item.note}" for item in noted)]
    else:
        parts = [subject.text]
    return Truncator("\n\n".join(filter(None, parts))).chars(LONGEST_COPY)


@atomic
def report(member: Member, subject: Subject, *, reason: str, details: str = "") -> Report:
    kind = next(kind for kind, model in _MODELS.items() if isinstance(subject, model))
    if not reportable(member, kind).filter(pk=subject.pk).exists():
        raise RefusedError("You cannot report this.")
    if reason not in Report.Reason.values:
        raise RefusedError("Choose a reason.")
    if reason == Report.Reason.OTHER and not details.strip():
        raise RefusedError("Say what is wrong with it.")
    check_length(details, LONGEST_DETAILS, "The details")
    take_turn("reports", member.pk)
    limits.REPORTS.check(member, member.reports.all())
    if member.reports.filter(kind=kind, subject_id=subject.pk, status=Report.Status.OPEN).exists():
        raise RefusedError("You have reported this already. The moderators have yet to answer.")
    return member.reports.create(
        reported=author_of(subject),
        kind=kind,
        subject_id=subject.pk,
        copy=copy_of(subject),
        reason=reason,
        details=details,
    )


def comment_to_delete(made: Report) -> Comment | None:
    """The reported comment, if the reporter may delete it. After a block they could no longer see it to do so."""
    if made.kind != Report.Kind.COMMENT:
        return None
    comment = visible_comments(made.reporter).filter(pk=made.subject_id).first()
    return comment if comment and comment.is_in_care_of(made.reporter) else None


def reports_for(moderator: Member) -> QuerySet[Report]:
    """Moderators never see the reports about themselves."""
    return Report.objects.exclude(reported=moderator)


def waiting_for(moderator: Member) -> QuerySet[Report]:
    return reports_for(moderator).filter(status=Report.Status.OPEN)


def close(made: Report, status: Report.Status) -> None:
    Report.objects.filter(pk=made.pk).update(status=status)


@atomic
def remove_content(made: Report) -> None:
    """Deletes what was reported, or blanks a profile's name and bio. That answers every open report of it."""
    if made.kind == Report.Kind.MEMBER:
        update_profile(made.reported, display_name="", bio="", visibility=made.reported.visibility)
    else:
        _MODELS[made.kind].objects.filter(pk=made.subject_id).delete()
    alike = Report.objects.filter(kind=made.kind, subject_id=made.subject_id, status=Report.Status.OPEN)
    alike.update(status=Report.Status.REMOVED)
    close(made, Report.Status.REMOVED)
