from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError


@dataclass(frozen=True)
class Limit:
    """How many rows of one kind a member may make in a while."""

    most: int
    within: timedelta
    refusal: str

    def check(self, member: Member, made: QuerySet[Any], more: int = 1) -> None:
        """Call it in the transaction that makes the rows: a member's requests then take turns."""
        list(Member.objects.filter(pk=member.pk).select_for_update(no_key=True).values("pk"))
        if made.filter(created_at__gt=timezone.now() - self.within).count() + more > self.most:
            raise RefusedError(self.refusal.format(self.most))


LIKES = Limit(300, timedelta(hours=1), "You can like {} things an hour. Try again later.")
COMMENTS = Limit(60, timedelta(hours=1), "You can write {} comments an hour. Try again later.")
REPORTS = Limit(10, timedelta(days=1), "You can make {} reports a day. Try again tomorrow.")
INVITATIONS = Limit(100, timedelta(days=1), "You can send {} invitations to movie nights a day. Try again tomorrow.")
INVITATIONS_TO_ONE = Limit(3, INVITATIONS.within, "You can invite the same person {} times a day. Try again tomorrow.")
