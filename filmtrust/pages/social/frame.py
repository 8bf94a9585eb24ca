"""What the masthead and the footer need. It costs a whole page one query, and a fragment none."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from filmtrust.accounts.models import Member
from filmtrust.lookups.models import FilmData
from filmtrust.social.inbox import unread
from filmtrust.social.reports import waiting_for
from filmtrust.social.statements import Counts


@dataclass(frozen=True)
class Frame:
    credits_tmdb: bool
    unread: int = 0
    reports: int = 0


def _tmdb() -> QuerySet[FilmData]:
    return FilmData.objects.filter(tmdb_on=True)


_MEMBERS = Counts(lambda member: [_tmdb(), *unread(member)])
_STAFF = Counts(lambda member: [_tmdb(), *unread(member), waiting_for(member)])


def frame_for(request: HttpRequest) -> Frame:
    member = getattr(request, "user", None)
    if not isinstance(member, Member):
        return Frame(_tmdb().exists())
    tmdb, stored, followed, *reports = (_STAFF if member.is_staff else _MEMBERS).of(member)
    is_moderator = any(reports) and member.has_perm("social.change_report")
    return Frame(bool(tmdb), stored + followed, sum(reports) if is_moderator else 0)


def frame(request: HttpRequest) -> dict[str, Any]:
    """A context processor."""
    return {"frame": SimpleLazyObject(lambda: frame_for(request))}
