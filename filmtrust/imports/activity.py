"""What a member did among others, for their export. It names nobody and nothing that they may no longer see."""

from typing import Any

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.db.models import Exists, OuterRef, QuerySet

from filmtrust.accounts.models import Member
from filmtrust.affinity.models import Dismissal
from filmtrust.exports.models import Event, Researcher
from filmtrust.nights.models import Guest, Night, Vote
from filmtrust.ratings.models import FilmList, ListEditor, ListItem
from filmtrust.social.models import post_is_visible
from filmtrust.trust.visibility import may_address

_POST = {"review_by": "review__member__username", "film": "review__film__title", "list": "film_list__name"}


def activity_of(member: Member) -> dict[str, list[dict[str, Any]]]:
    is_visible = post_is_visible(member)
    comment = {"at": "created_at", "text": "text"}
    nights = Night.objects.visible_to(member)
    lists = FilmList.objects.visible_to(member)
    added = ListItem.objects.filter(Exists(lists.filter(pk=OuterRef("film_list"))), added_by=member)
    editors = ListEditor.objects.filter(may_address(member, "member"), film_list__member=member)
    return {
        "likes": _rows(member.likes.filter(is_visible), at="created_at", **_POST),
        "comments": _rows(member.comments.filter(is_visible), **comment, **_POST)
        + _rows(member.comments.exclude(is_visible), **comment),
        "reports": _rows(member.reports.all(), at="created_at", about="kind", reason="reason", details="details"),
        "added_to_others_lists": _rows(added, at="added_at", list="film_list__name", film="film__title", note="note"),
        "list_editors": _rows(editors, list="film_list__name", username="member__username"),
        "movie_nights": _rows(
            Guest.objects.filter(member=member, night__in=nights),
            name="night__name",
            date="night__date",
            host="night__host__username",
            reply="reply",
            film="night__film__title",
        ),
        "votes": _rows(
            Vote.objects.filter(guest__member=member, guest__night__in=nights),
            night="guest__night__name",
            film="film__title",
            is_veto="is_veto",
        ),
        "api_tokens": _rows(member.api_tokens.all(), name="name", at="created_at"),
        "connected_accounts": _rows(SocialAccount.objects.filter(user=member), provider="provider", id="uid"),
        "second_factors": _rows(Authenticator.objects.filter(user=member), kind="type", at="created_at"),
        "research_application": _rows(
            Researcher.objects.filter(member=member),
            at="applied_at",
            affiliation="affiliation",
            purpose="purpose",
            status="status",
            answer="answer",
        ),
        "research_log": _rows(Event.objects.filter(member=member), at="created_at", action="action", kind="kind"),
        "dismissed_advice": _rows(
            Dismissal.objects.filter(may_address(member, "about"), member=member),
            username="about__username",
            advice="advice",
        ),
    }


def _rows(records: QuerySet[Any], **columns: str) -> list[dict[str, Any]]:
    rows = records.order_by("pk").values_list(*columns.values())
    return [{name: value for name, value in zip(columns, row, strict=True) if value is not None} for row in rows]
