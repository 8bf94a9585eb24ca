from django.db import models
from django.urls import reverse
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.models import Sourced

LONGEST_PURPOSE = 2000
LONGEST_AFFILIATION = 200
LONGEST_ANSWER = 500
TERMS = (
    "I will use the data only for the purpose that I have given.",
    "I will not try to identify anyone, or to learn who took part: not by comparing exports, by matching them with "
    "the site or other data, or by using other accounts.",
    "I will not publish or pass on a pseudonymised export, and will delete it when my work is done.",
    "My username, affiliation, requests and downloads stay in the site’s log, even if I delete my account.",
)


class ExportKind(models.TextChoices):
    ANONYMISED = "anonymised"
    PSEUDONYMISED = "pseudonymised"


class State(models.TextChoices):
    WAITING = "waiting", "Waiting its turn"
    BUILDING = "building", "Being made"
    READY = "ready"
    REFUSED = "refused"
    FAILED = "failed"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"


UNFINISHED = (State.WAITING, State.BUILDING)


class Researcher(models.Model):
    """A member's application, and the admin's answer to it."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        REFUSED = "refused"
        REVOKED = "revoked"

    member = models.OneToOneField(Member, models.CASCADE, related_name="+")
    affiliation = models.CharField(max_length=LONGEST_AFFILIATION)
    purpose = models.TextField(max_length=LONGEST_PURPOSE)
    wants_pseudonymised = models.BooleanField("asks for pseudonymised", default=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    may_have_pseudonymised = models.BooleanField("has pseudonymised", default=False)
    answer = models.CharField(max_length=LONGEST_ANSWER, blank=True, help_text="The admin's note to the applicant.")
    applied_at = models.DateTimeField("applied", default=timezone.now)

    def __str__(self) -> str:
        return self.member.username

    @property
    def kinds(self) -> list[ExportKind]:
        """What they may request and download."""
        if self.status != self.Status.APPROVED:
            return []
        return list(ExportKind) if self.may_have_pseudonymised else [ExportKind.ANONYMISED]


class Edition(Sourced):
    """One making of a ZIP, which answers every request while it lasts. Its source is the simulation, if it is of it."""

    kind = models.CharField(max_length=15, choices=ExportKind)
    reader = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+", help_text="Empty if it is shared.")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    message = models.CharField(max_length=400, blank=True, help_text="The stage of the work, or why it was refused.")
    file = models.CharField(max_length=60, blank=True)
    size = models.BigIntegerField(default=0)
    counts = models.JSONField(default=dict)
    everyone = models.BinaryField(
        default=b"", help_text="See `participants.Roll`. Never shown, and gone with the file."
    )
    included = models.BinaryField(default=b"")
    made_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)
    was_downloaded = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Edition {self.pk}"


class Export(models.Model):
    """A researcher's request. `selectors.progress_of` says how it stands."""

    researcher = models.ForeignKey(Researcher, models.CASCADE, related_name="exports")
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="exports")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Export {self.pk}"

    def get_absolute_url(self) -> str:
        return f"{reverse('research')}#export-{self.pk}"


class Event(Sourced):
    """A line of the log. It outlives the account, unless that was a simulated one."""

    class Action(models.TextChoices):
        APPLIED = "applied"
        APPROVED = "approved"
        REFUSED = "refused"
        REVOKED = "revoked"
        REQUESTED = "requested"
        DECLINED = "declined", "Export refused"
        DOWNLOADED = "downloaded"
        WRITTEN = "written", "Written on the server"

    created_at = models.DateTimeField("when", default=timezone.now)
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    username = models.CharField("researcher", max_length=150, blank=True, help_text="Empty for the command line.")
    action = models.CharField(max_length=10, choices=Action)
    kind = models.CharField(max_length=15, choices=ExportKind, blank=True)
    admin = models.CharField(max_length=150, blank=True)
    details = models.TextField(blank=True)

    class Meta:
        verbose_name = "log line"

    def __str__(self) -> str:
        return f"Log line {self.pk}"
