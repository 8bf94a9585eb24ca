"""Joining and leaving."""

import secrets
from collections.abc import Collection

from django.contrib.admin.models import LogEntry
from django.contrib.admin.options import get_content_type_for_model
from django.contrib.auth.hashers import make_password
from django.db import transaction

from filmtrust.accounts.models import Invitation, Member
from filmtrust.accounts.selectors import open_invitations
from filmtrust.accounts.services import PASSWORD_TRIES
from filmtrust.core.bulk import batches
from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Site, new_secret
from filmtrust.core.transactions import atomic, take_turn
from filmtrust.exports.services import review_exports
from filmtrust.films.selectors import unused_films
from filmtrust.jobs.models import Kind, Priority
from filmtrust.jobs.services import announce_change, announce_visibility, enqueue
from filmtrust.ratings.averages import keeping_tallies
from filmtrust.recommendations.services import request_build
from filmtrust.social.services import announce_arrival
from filmtrust.trust.services import follow


def setup_token() -> str | None:
    """The secret in the link that creates the first admin, until there is one."""
    return None if Member.objects.filter(is_superuser=True).exists() else Site.current().setup_token


def is_setup_token(token: str) -> bool:
    expected = setup_token()
    return expected is not None and secrets.compare_digest(token.encode(), expected.encode())


def create_first_admin(token: str, *, username: str, password: str) -> Member:
    hashed = make_password(password)  # slow, so it is done before the database is locked
    with transaction.atomic():
        if not is_setup_token(token) or not Site.objects.filter(setup_token=token).update(setup_token=new_secret()):
            raise RefusedError("This link has been used.")
        admin = Member.objects.create(username=username, password=hashed, is_staff=True, is_superuser=True)
        announce_change(admin.pk, shared=False)
    return admin


@atomic
def admit(member: Member, invitation: Invitation | None, *, follow_inviter: bool = False) -> None:
    """Saves a newcomer, uses up their invitation, and makes the follows that each side asked for."""
    is_open = Site.current().open_to_join
    if invitation is None and not is_open:
        raise RefusedError("Joining takes an invitation.")
    if invitation and not open_invitations().filter(pk=invitation.pk).delete()[0]:
        raise RefusedError("This invitation has been used or withdrawn.")
    member.invited_by = inviter = invitation.inviter if invitation else None
    member.is_founder = member.is_vouched = bool(
        inviter and not is_open and (inviter.is_founder or inviter.is_superuser)
    )
    member.save()
    if invitation:
        announce_arrival(member, invitation.inviter)
    if invitation and invitation.follow_invitee:
        follow(invitation.inviter, member)
    if invitation and follow_inviter:
        follow(member, invitation.inviter)
    announce_change(member.pk, shared=bool(inviter) and not member.is_founder)  # a build settles who is vouched for


@atomic
def set_suspended(member: Member, suspended: bool) -> None:
    """A suspended member cannot sign in, and is hidden from everyone."""
    if suspended:
        _keep_an_admin(member)
    with keeping_tallies(member.pk):
        Member.objects.filter(pk=member.pk).update(is_active=not suspended)
    announce_visibility(member.pk)
    review_exports()


@atomic
def set_many_suspended(member_ids: Collection[int], suspended: bool) -> None:
    """The same for any number of members, of whom staff are passed over."""
    with keeping_tallies(*member_ids):
        for batch in batches(member_ids):
            Member.objects.filter(pk__in=batch, is_staff=False, is_superuser=False).update(is_active=not suspended)
    announce_change(*member_ids, shared=True)
    request_build()
    review_exports()


def leave(member: Member, password: str) -> None:
    PASSWORD_TRIES.spend(member.pk)
    if not member.has_usable_password():
        raise RefusedError("Your account has no password. Set one, or delete the account under Settings.")
    if not member.check_password(password):
        raise RefusedError("That is not your password.")
    delete_member(member)


@atomic
def delete_member(member: Member) -> None:
    """Deletes a member with everything they recorded, and rebuilds the model without it."""
    _keep_an_admin(member)
    followers = list(member.links_in.values_list("truster", flat=True))
    sources = list(member.imports.values_list("source", flat=True))
    history = LogEntry.objects.filter(content_type=get_content_type_for_model(member), object_id=str(member.pk))
    history.update(object_repr="A deleted member")
    review_exports()
    with keeping_tallies(member.pk):
        member.delete()
    unused_films().filter(source__in=sources).delete()  # what only their imports brought
    request_build()
    enqueue(Kind.REFRESH, followers, Priority.FRIENDS_CHANGE)


def _keep_an_admin(leaving: Member) -> None:
    if leaving.is_superuser:
        take_turn("admins")  # or the last two could leave together
    others = Member.objects.filter(is_superuser=True, is_active=True).exclude(pk=leaving.pk)
    if leaving.is_superuser and not others.exists():
        raise RefusedError(f"{leaving.username} is the site's only admin. Make someone else an admin first.")
