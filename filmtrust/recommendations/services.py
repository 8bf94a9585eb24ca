from collections.abc import Collection

from django.db import transaction

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.films.models import Film
from filmtrust.jobs.models import Kind, Priority
from filmtrust.jobs.selectors import is_under_way
from filmtrust.jobs.services import announce_change, enqueue
from filmtrust.recommendations.models import Build, Dismissal, Draft, Outlook, Subscription

MOST_DISMISSALS = 10_000
MOST_SUBSCRIPTIONS = 50


@transaction.atomic
def dismiss(member: Member, film: Film) -> None:
    """Keeps a film out of the member's picks. It changes no prediction."""
    if member.dismissals.exclude(film=film).count() >= MOST_DISMISSALS:
        raise RefusedError(f"You can be not interested in {MOST_DISMISSALS:,} films at most.")
    if Dismissal.objects.get_or_create(member=member, film=film)[1]:
        announce_change(member.pk, shared=False)


@transaction.atomic
def undo_dismissal(member: Member, film: Film) -> None:
    if member.dismissals.filter(film=film).delete()[0]:
        announce_change(member.pk, shared=False)


@transaction.atomic
def set_subscriptions(member: Member, providers: Collection[int]) -> None:
    if len(providers) > MOST_SUBSCRIPTIONS:
        raise RefusedError(f"Choose {MOST_SUBSCRIPTIONS} services at most.")
    member.subscriptions.exclude(provider_id__in=providers).delete()
    rows = [Subscription(member=member, provider_id=provider) for provider in providers]
    Subscription.objects.bulk_create(rows, ignore_conflicts=True)


def request_build() -> None:
    """After a change to many members at once. Everyone's picks follow the build."""
    enqueue(Kind.BUILD)


def hurry_outlook(member: Member) -> None:
    """Moves a member who has come for predictions, and has none to show, to the front of the queue."""
    if not is_under_way(Kind.REFRESH, subject=member.pk, priority=Priority.OWN_CHANGE):
        enqueue(Kind.REFRESH, [member.pk], Priority.OWN_CHANGE)


@transaction.atomic
def start_afresh() -> None:
    """Forgets every result at once, where the old ones must not stay up until the next build."""
    Draft.objects.all().delete()
    Outlook.objects.all().delete()
    Build.objects.all().delete()
    request_build()
