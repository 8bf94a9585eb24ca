from filmtrust.accounts.models import Member
from filmtrust.exports.models import Event

Action = Event.Action


def record(
    member: Member | None, action: Action, kind: str = "", details: str = "", *, by: Member | None = None
) -> None:
    """`member` is the researcher, or None for the command line. `by` is the admin who decided."""
    Event.objects.create(
        member=member,
        username=member.username if member else "",
        action=action,
        kind=kind,
        details=details,
        admin=by.username if by else "",
        source_id=member.source_id if member and member.is_simulated else None,
    )
