import secrets

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.db import transaction
from django.urls import reverse

from filmtrust.accounts.models import AccessGrant, ApiToken, Invitation, Member
from filmtrust.accounts.selectors import open_invitations, token_digest
from filmtrust.core.errors import RefusedError
from filmtrust.core.text import fold
from filmtrust.jobs.services import announce_change, announce_visibility

MOST_OPEN_INVITATIONS = 200


@transaction.atomic
def update_profile(member: Member, *, display_name: str, bio: str, visibility: str) -> None:
    stored = Member.objects.filter(pk=member.pk)
    if stored.exclude(visibility=visibility).exists():
        announce_visibility(member.pk)
    stored.update(display_name=display_name, search_key=fold(display_name), bio=bio, visibility=visibility)
    member.refresh_from_db()


@transaction.atomic
def base_picks_on_network(member: Member, alone: bool) -> None:
    if Member.objects.filter(pk=member.pk).exclude(network_only=alone).update(network_only=alone):
        announce_change(member.pk, shared=False)
    member.network_only = alone


def invite(inviter: Member, *, note: str = "", follow_invitee: bool = True) -> Invitation:
    if open_invitations().filter(inviter=inviter).count() >= MOST_OPEN_INVITATIONS:
        raise RefusedError(f"You have {MOST_OPEN_INVITATIONS} open invitations, which is the limit. Withdraw one.")
    return Invitation.objects.create(inviter=inviter, note=note, follow_invitee=follow_invitee)


def withdraw_invitation(inviter: Member, invitation_id: int) -> None:
    inviter.invitations.filter(pk=invitation_id).delete()


@transaction.atomic
def issue_reset_link(member: Member, *, by: Member | None) -> str:
    """The path of a page where the member can choose a new password. It works once, for three days."""
    _log_access(member, AccessGrant.Kind.RESET_LINK, by)
    key = {"uidb36": user_pk_to_url_str(member), "key": default_token_generator.make_token(member)}
    return reverse("account_reset_password_from_key", kwargs=key)


@transaction.atomic
def issue_api_token(member: Member, *, by: Member | None) -> str:
    """A new token. Only its digest is kept."""
    _log_access(member, AccessGrant.Kind.API_TOKEN, by)
    token = f"ft_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(member=member, digest=token_digest(token))
    return token


def revoke_api_tokens(member: Member) -> None:
    member.api_tokens.all().delete()


def acknowledge_access(member: Member) -> None:
    Member.objects.filter(pk=member.pk).update(has_unseen_access=False)


def _log_access(member: Member, kind: AccessGrant.Kind, by: Member | None) -> None:
    AccessGrant.objects.create(member=member, kind=kind, made_by=by.username if by else "")
    Member.objects.filter(pk=member.pk).update(has_unseen_access=True)
