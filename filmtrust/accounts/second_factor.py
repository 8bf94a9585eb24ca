from allauth.mfa.models import Authenticator
from django.db import transaction

from filmtrust.accounts.models import AccessGrant, Member
from filmtrust.accounts.services import log_access
from filmtrust.core.errors import RefusedError


def has_second_factor(member: Member) -> bool:
    return bool(Authenticator.objects.filter(user=member).exists())


@transaction.atomic
def clear_second_factor(member: Member, *, by: Member | None) -> None:
    """For a member who has lost their phone and their recovery codes. They are shown that it was done."""
    if member == by:
        raise RefusedError("Turn off your own two-factor sign-in under Settings.")
    if not Authenticator.objects.filter(user=member).delete()[0]:
        raise RefusedError(f"{member.username} does not use two-factor sign-in.")
    log_access(member, AccessGrant.Kind.NO_FACTOR, by)
