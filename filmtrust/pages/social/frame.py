"""What the masthead and the footer need. It costs a whole page one query, or two if anything is unread."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from filmtrust.accounts.models import Member
from filmtrust.core.prepared import counted, fetch_sql
from filmtrust.lookups.models import FilmData
from filmtrust.social.inbox import count_unread, signs_of_news
from filmtrust.social.reports import waiting_for


@dataclass(frozen=True)
class Frame:
    credits_tmdb: bool
    unread: int = 0
    reports: int = 0


def _tmdb() -> QuerySet[FilmData, Any]:
    return FilmData.objects.filter(tmdb_on=True).values("pk")


def frame_for(request: HttpRequest) -> Frame:
    member = getattr(request, "user", None)
    if not isinstance(member, Member):
        return Frame(_tmdb().exists())
    is_staff = member.is_staff
    [(tmdb, has_stored, followed, *reports)] = fetch_sql(
        lambda: counted(_tmdb(), *signs_of_news(member), *[waiting_for(member)] * is_staff)
    )
    stored = count_unread(member) if has_stored else 0
    is_moderator = any(reports) and member.has_perm("social.change_report")
    return Frame(bool(tmdb), stored + followed, sum(reports) if is_moderator else 0)


def frame(request: HttpRequest) -> dict[str, Any]:
    """A context processor."""
    return {"frame": SimpleLazyObject(lambda: frame_for(request))}
