"""Fits a site that has just been restored to the present."""

from dataclasses import dataclass
from typing import Any, Self

from django.conf import settings
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.backups import keys
from filmtrust.core.bulk import batches
from filmtrust.core.ids import readdress
from filmtrust.core.models import Site
from filmtrust.exports.files import retire_lapsed
from filmtrust.exports.limits import BETWEEN_EDITIONS
from filmtrust.exports.models import Edition, ExportKind, State
from filmtrust.films.index import forget_index
from filmtrust.jobs.models import Job, Kind
from filmtrust.recommendations.services import request_build
from filmtrust.social.models import Notification

ABOUT_DERIVED_DATA = (Kind.BUILD, Kind.STEP, Kind.PICK, Kind.SPREAD, Kind.REFRESH, Kind.TIDY)
MOST_NAMED = 20
OTHER_KEY = (
    "FILMTRUST_SECRET_KEY is not the backup's key, so members must sign in again, reset links have lapsed, and "
    "reviews, lists and movie nights have new addresses. To avoid that, set it to what `unzip -p FILE secret_key` "
    "prints, restart the site and restore again."
)


@dataclass(frozen=True)
class Promises:
    """What the site that is being replaced knows, and going back in time must not undo unnoticed."""

    identity: str | None
    members: set[int]
    opted_out: dict[str, set[int]]
    """By the field of `Member` that holds the consent."""
    handed_out: list[Any]
    """The research exports that still hold back the next."""

    @classmethod
    def of_site(cls) -> Self:
        members = Member.objects.values_list("pk", flat=True)
        consents = (f"in_{kind}_research" for kind in ExportKind.values)
        recent = Edition.objects.filter(was_downloaded=True, source=None, made_at__gt=timezone.now() - BETWEEN_EDITIONS)
        return cls(
            _identity(),
            set(members),
            {field: set(members.filter(**{field: False})) for field in consents},
            list(recent.values("kind", "reader_id", "made_at")),
        )

    def keep(self) -> list[str]:
        """Returns what the admin should know."""
        if self.identity != _identity():
            return []
        for field, members in self.opted_out.items():
            consenting = set(Member.objects.filter(**{field: True}).values_list("pk", flat=True))
            for some in batches(consenting & members):
                Member.objects.filter(pk__in=some).update(**{field: False})
        names = dict(Member.objects.order_by("pk").values_list("pk", "username"))
        for edition in self.handed_out:
            is_forgotten = not Edition.objects.filter(**edition).update(was_downloaded=True)
            if is_forgotten and (edition["reader_id"] is None or edition["reader_id"] in names):
                Edition.objects.create(**edition, state=State.EXPIRED, was_downloaded=True)
        back = [name for pk, name in names.items() if pk not in self.members]
        more = f" and {len(back) - MOST_NAMED:,} more" * (len(back) > MOST_NAMED)
        return [f"Accounts deleted since the backup are back: {', '.join(back[:MOST_NAMED])}{more}."] * bool(back)


def resume(backups_key: str, promises: Promises | None) -> list[str]:
    """Returns what the admin should know."""
    notes = promises.keep() if promises else []
    Job.objects.filter(kind__in=ABOUT_DERIVED_DATA).delete()
    # A worker that is still running one of these no longer holds its lease, and so saves nothing.
    Job.objects.exclude(lease=None).update(lease=None, leased_until=None, due_at=timezone.now(), attempts=0)
    retire_lapsed()
    request_build()
    forget_index()
    if keys.is_fixed() and backups_key != settings.SECRET_KEY:
        for url in set(Notification.objects.values_list("url", flat=True)):
            if (new := readdress(url, backups_key)) != url:
                Notification.objects.filter(url=url).update(url=new)
        notes.append(OTHER_KEY)
    return notes


def _identity() -> str | None:
    """It tells a backup of this site from one of another."""
    return Site.objects.values_list("blur_secret", flat=True).first()
