import hashlib

from django.db.models import QuerySet, Value
from django.db.models.functions import Lower
from django.utils import timezone

from filmtrust.accounts.models import Invitation, Member
from filmtrust.core.errors import RefusedError


def named(username: str) -> QuerySet[Member]:
    """The member with this username, in any letter case."""
    if not username.isprintable():
        return Member.objects.none()
    return Member.objects.alias(lowered=Lower("username")).filter(lowered=Lower(Value(username)))


def get_member(username: str) -> Member:
    if member := named(username).first():
        return member
    raise RefusedError(f"There is no member named {username!r}.")


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now(), inviter__is_active=True)


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def token_owner(token: str) -> Member | None:
    return Member.objects.filter(api_tokens__digest=token_digest(token), is_active=True).first()
