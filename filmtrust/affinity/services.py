from filmtrust.accounts.models import Member
from filmtrust.affinity.models import MOST_DISMISSALS, Advice, Dismissal
from filmtrust.core.errors import RefusedError


def dismiss(member: Member, about: Member, advice: str) -> None:
    if advice not in Advice.values or member == about:
        raise RefusedError("There is no such advice to dismiss.")
    if Dismissal.objects.filter(member=member).count() >= MOST_DISMISSALS:
        raise RefusedError(f"You can dismiss {MOST_DISMISSALS:,} suggestions at most. Bring some back first.")
    Dismissal.objects.get_or_create(member=member, about=about, advice=advice)


def suggest_again(member: Member, about: Member | None = None) -> None:
    """Lets someone who was dismissed, or else all of them, be suggested to follow again."""
    dismissed = Dismissal.objects.filter(member=member, advice=Advice.FOLLOW)
    (dismissed.filter(about=about) if about else dismissed).delete()
