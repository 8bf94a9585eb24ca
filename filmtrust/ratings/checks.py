"""Refusals that several services share."""

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.ratings.models import STARS, Entry


def check_owner(member: Member, entry: Entry) -> None:
    if entry.member_id != member.pk:
        raise RefusedError("Only its owner can change this.")


def check_stars(stars: float) -> None:
    if stars not in STARS:
        raise RefusedError("A rating is from 0.5 to 5 stars, in halves.")


def check_length(text: str, longest: int, what: str) -> None:
    if len(text) > longest:
        raise RefusedError(f"{what} can have {longest:,} characters at most.")
