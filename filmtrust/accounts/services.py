import secrets
from contextlib import suppress
from datetime import timedelta

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.db import OperationalError
from django.urls import reverse
from django.utils import timezone

from filmtrust.accounts.models import (
    INVITATION_LIFE,
    LONGEST_TOKEN_NAME,
    MOST_TOKENS,
    AccessGrant,
    ApiToken,
    Invitation,
    Member,
)
from filmtrust.accounts.selectors import open_invitations, token_digest
from filmtrust.core.errors import RefusedError
from filmtrust.core.rates import Rate
from filmtrust.core.text import fold
from filmtrust.core.transactions import a_moment_ago, atomic, take_turn
from filmtrust.jobs.services import announce_change, announce_visibility

MOST_OPEN_INVITATIONS = 200
PASSWORD_TRIES = Rate("password tries", most=5, seconds=15 * 60)
"""By a member who is signed in already, and so is past the limits on signing in."""


@atomic
def update_profile(member: Member, *, display_name: str, bio: str, visibility: str) -> None:
    stored = Member.objects.filter(pk=member.pk)
    stored.update(display_name=display_name, search_key=fold(display_name), bio=bio)
    if stored.exclude(visibility=visibility).update(visibility=visibility):
        announce_visibility(member.pk)
    member.refresh_from_db()


@atomic
def base_picks_on_network(member: Member, alone: bool) -> None:
    if Member.objects.filter(pk=member.pk).exclude(network_only=alone).update(network_only=alone):
        announce_change(member.pk, shared=False)
    member.network_only = alone


@atomic
def invite(inviter: Member, *, note: str = "", follow_invitee: bool = True) -> Invitation:
    """Links with no note are all alike, and a member may well want several at once."""
    take_turn("invitations", inviter.pk)
    recent = inviter.invitations.filter(expires_at__gt=a_moment_ago() + INVITATION_LIFE)
    if note and (twin := recent.filter(note=note, follow_invitee=follow_invitee).first()):
        return twin
    if open_invitations().filter(inviter=inviter).count() >= MOST_OPEN_INVITATIONS:
        raise RefusedError(f"You have {MOST_OPEN_INVITATIONS} open invitations, which is the limit. Withdraw one.")
    return Invitation.objects.create(inviter=inviter, note=note, follow_invitee=follow_invitee)


def withdraw_invitation(inviter: Member, invitation_id: int) -> None:
    inviter.invitations.filter(pk=invitation_id).delete()


@atomic
def issue_reset_link(member: Member, *, by: Member | None) -> str:
    """The path of a page where the member can choose a new password. It works once, for three days."""
    log_access(member, AccessGrant.Kind.RESET_LINK, by)
    key = {"uidb36": user_pk_to_url_str(member), "key": default_token_generator.make_token(member)}
    return reverse("account_reset_password_from_key", kwargs=key)


@atomic
def issue_api_token(member: Member, *, by: Member | None) -> str:
    """An admin's token for a member, who is shown that it was made."""
    log_access(member, AccessGrant.Kind.API_TOKEN, by)
    return _new_token(member, f"Made by {by.username}"[:LONGEST_TOKEN_NAME] if by else "Made on the server")[1]


@atomic
def create_api_token(member: Member, name: str) -> tuple[ApiToken, str]:
    """A member's own token, with its secret."""
    if not 0 < len(name.strip()) <= LONGEST_TOKEN_NAME:
        raise RefusedError(f"A token needs a name, of up to {LONGEST_TOKEN_NAME} characters.")
    take_turn("tokens", member.pk)
    if member.api_tokens.filter(name=name).exists():
        raise RefusedError("You already have a token of that name.")
    if member.api_tokens.count() >= MOST_TOKENS:
        raise RefusedError(f"You have {MOST_TOKENS} tokens, which is the limit. Revoke one.")
    return _new_token(member, name)


def note_token_use(token: ApiToken) -> None:
    """It writes once an hour, so that a request that only reads seldom has to."""
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > timedelta(hours=1):
        with suppress(OperationalError):  # on a full disk, reading goes on
            ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)


def revoke_api_token(member: Member, token_id: int) -> None:
    member.api_tokens.filter(pk=token_id).delete()


def revoke_api_tokens(member: Member) -> None:
    member.api_tokens.all().delete()


def acknowledge_access(member: Member) -> None:
    Member.objects.filter(pk=member.pk).update(has_unseen_access=False)


def _new_token(member: Member, name: str) -> tuple[ApiToken, str]:
    """Only the secret's digest is kept."""
    secret = f"ft_{secrets.token_urlsafe(32)}"
    return member.api_tokens.create(name=name, digest=token_digest(secret)), secret


def log_access(member: Member, kind: AccessGrant.Kind, by: Member | None) -> None:
    AccessGrant.objects.create(member=member, kind=kind, made_by=by.username if by else "")
    Member.objects.filter(pk=member.pk).update(has_unseen_access=True)
