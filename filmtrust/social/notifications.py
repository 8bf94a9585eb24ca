"""Telling members what others have done. `inbox` reads what is written here."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.social.models import Notification

KEPT_FOR = timedelta(days=90)


def notify(recipient_ids: Iterable[int], actor: Member, text: str, url: str, *, about: str, **cause: Any) -> None:
    """Tells each recipient but the actor, once: the same actor, text and `about` again changes nothing.

    `text` is a plain phrase that follows the actor's name, or several names, and `about` is a key such as "night:12".
    """
    ids = set(recipient_ids) - {actor.pk}
    stale = Notification.objects.filter(recipient__in=ids, created_at__lt=timezone.now() - KEPT_FOR)
    stale.exclude(kind=Notification.Kind.FOLLOW).delete()
    rows = [Notification(recipient_id=pk, actor=actor, text=text, url=url, about=about, **cause) for pk in ids]
    Notification.objects.bulk_create(rows, ignore_conflicts=True)


def retract(about: str, recipient_ids: Iterable[int] | None = None) -> None:
    """Takes back all that was said about something, from everyone or from some."""
    rows = Notification.objects.filter(about=about)
    (rows if recipient_ids is None else rows.filter(recipient__in=list(recipient_ids))).delete()
