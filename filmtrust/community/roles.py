"""Who may do what to whom. Admins are superusers; moderators are staff in a group."""

from django.contrib.auth.models import Group, Permission

from filmtrust.accounts.models import Member
from filmtrust.community.membership import set_suspended
from filmtrust.core.errors import RefusedError
from filmtrust.core.transactions import atomic

MODERATORS = "Moderators"
MODERATORS_MAY = (
    *("view_report", "change_report"),
    *("view_cluster", "change_cluster"),
    *("view_member", "change_member"),  # which is to suspend and reinstate: the rest is for admins
    *("view_invitation", "add_invitation", "delete_invitation"),
)


@atomic
def moderators() -> Group:
    """It is made once, and is then the admins' to change."""
    group, is_new = Group.objects.get_or_create(name=MODERATORS)
    if is_new:
        ours = Permission.objects.filter(content_type__app_label__in=["accounts", "social", "screening"])
        group.permissions.set(ours.filter(codename__in=MODERATORS_MAY))
    return group


@atomic
def set_moderator(member: Member, is_moderator: bool) -> None:
    (member.groups.add if is_moderator else member.groups.remove)(moderators())
    Member.objects.filter(pk=member.pk).update(is_staff=member.is_superuser or member.groups.exists())


def suspend_as(moderator: Member, member: Member, suspended: bool) -> None:
    if (member.is_staff or member.is_superuser) and not moderator.is_superuser:
        raise RefusedError(f"Only an admin can {'suspend' if suspended else 'reinstate'} a member of staff.")
    set_suspended(member, suspended)
