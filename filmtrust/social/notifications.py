"""Telling members what others have done. `inbox` reads what is written here."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.transactions import atomic
from filmtrust.social.inbox import FOLLOWED, FOLLOWERS_URL, KEPT_FOR, new_followers
from filmtrust.social.models import Notification
from filmtrust.trust.visibility import follower_ids

Kind = Notification.Kind


def notify(recipient_ids: Iterable[int], actor: Member, text: str, url: str, *, about: str, **cause: Any) -> None:
    """Tells each recipient but the actor, once: the same actor, text and `about` again changes nothing.

    `text` is a plain phrase that follows the actor's name, or several names, and `about` is a key such as "night:12".
    """
    ids = set(recipient_ids) - {actor.pk}
    _stale(ids).exclude(kind=Kind.FOLLOW).delete()
    rows = [Notification(recipient_id=pk, actor=actor, text=text, url=url, about=about, **cause) for pk in ids]
    Notification.objects.bulk_create(rows, ignore_conflicts=True)


def retract(about: str, recipient_ids: Iterable[int] | None = None) -> None:
    """Takes back all that was said about something, from everyone or from some."""
    rows = Notification.objects.filter(about=about)
    (rows if recipient_ids is None else rows.filter(recipient__in=list(recipient_ids))).delete()


@atomic
def mark_read(member: Member) -> None:
    """Marks all as read. New followers become known ones, who cannot be new again by following afresh."""
    known = {"kind": Kind.FOLLOW, "about": f"follow:{timezone.now():%F}", "text": FOLLOWED, "url": FOLLOWERS_URL}
    followers = new_followers(member).values_list("pk", flat=True)
    rows = [Notification(recipient=member, actor_id=pk, is_read=True, **known) for pk in followers]
    Notification.objects.bulk_create(rows, ignore_conflicts=True)
    member.notifications.filter(is_read=False).update(is_read=True)
    _stale([member.pk]).exclude(kind=Kind.FOLLOW, actor__in=follower_ids(member)).delete()


def _stale(recipient_ids: Iterable[int]) -> QuerySet[Notification]:
    return Notification.objects.filter(recipient__in=recipient_ids, created_at__lt=timezone.now() - KEPT_FOR)
