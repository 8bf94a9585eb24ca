import hashlib

from django.db.models import QuerySet, Value
from django.db.models.functions import Lower
from django.utils import timezone

from filmtrust.accounts.models import ApiToken, Invitation, Member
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


def live_token(secret: str) -> ApiToken | None:
    tokens = ApiToken.objects.filter(digest=token_digest(secret), member__is_active=True)
    return tokens.select_related("member").first()


def tokens_of(member: Member) -> QuerySet[ApiToken]:
    return member.api_tokens.order_by("-pk")
