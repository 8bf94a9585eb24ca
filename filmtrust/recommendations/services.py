from django.db import transaction

from filmtrust.accounts.models import Member
from filmtrust.jobs.models import Job, Kind, Priority
from filmtrust.jobs.services import enqueue
from filmtrust.recommendations.models import Build, Outlook


def request_build() -> None:
    """After a change to many members at once. Everyone's picks follow the build."""
    enqueue(Kind.BUILD)


def hurry_outlook(member: Member) -> None:
    """Moves a member who has come for predictions, and has none to show, to the front of the queue."""
    if not Job.objects.under_way().filter(kind=Kind.REFRESH, subject=member.pk, priority=Priority.OWN_CHANGE).exists():
        enqueue(Kind.REFRESH, [member.pk], Priority.OWN_CHANGE)


@transaction.atomic
def start_afresh() -> None:
    """Forgets every result at once, where the old ones must not stay up until the next build."""
    Outlook.objects.all().delete()
    Build.objects.all().delete()
    request_build()
