from datetime import datetime

from django.db import models
from django.db.models import Q

from filmtrust.jobs import clock

QUICK_ATTEMPTS = 5
"""After this many failures in a row, people are told."""


class Queue(models.TextChoices):
    """Each has its own worker, so that long work never holds up a member."""

    MEMBERS = "members"
    SITE = "site"
    ERRANDS = "errands"


class Kind(models.TextChoices):
    SPREAD = "spread", "Pass a member's change on to their followers"
    REFRESH = "refresh", "Refresh a member's picks"
    BUILD = "build", "Build a snapshot"
    STEP = "step", "Take a build a step further"
    PICK = "pick", "Choose many members' picks after a build"
    SCREEN = "screen", "Look for clusters of fake accounts"
    TIDY = "tidy", "Delete unused snapshots"
    LOAD = "load", "Load a catalogue"
    INDEX = "index", "Index a large catalogue for search"
    IMPORT = "import", "Take a member's import a step further"
    FIND = "find", "Ask the film data services for a missing film"
    DETAILS = "details", "Ask the film data services for films' details"
    EXPIRE = "expire", "Delete old searches, and what TMDB sent long ago"
    PRUNE = "prune", "Delete the old copies that restores kept"
    SHORTLIST = "shortlist", "Draw up a movie night's shortlist"
    EXPORT = "export", "Make a research export, or delete one that has expired"
    REVIEW = "review", "See if accuracy is due to be measured"
    MEASURE = "measure", "Measure the model's accuracy"

    @property
    def queue(self) -> Queue:
        building = (Kind.BUILD, Kind.STEP, Kind.PICK, Kind.TIDY, Kind.SCREEN)
        if self in (*building, Kind.LOAD, Kind.INDEX, Kind.EXPORT, Kind.MEASURE):
            return Queue.SITE
        errands = (Kind.IMPORT, Kind.FIND, Kind.DETAILS, Kind.EXPIRE, Kind.PRUNE, Kind.REVIEW)
        return Queue.ERRANDS if self in errands else Queue.MEMBERS


class Priority(models.IntegerChoices):
    FIRST = 0
    OWN_CHANGE = 1
    FRIENDS_CHANGE = 2
    ACTIVE_MEMBER = 3
    DORMANT_MEMBER = 4
    LAST = 5


class JobQuerySet(models.QuerySet["Job"]):
    def claimable(self, now: datetime | None = None) -> "JobQuerySet":
        now = now or clock.now()
        return self.filter(Q(leased_until=None, due_at__lte=now) | Q(leased_until__lt=now))

    def under_way(self, now: datetime | None = None) -> "JobQuerySet":
        """Due, running, or waiting for one of its first few tries."""
        retrying = Q(attempts__gt=0, attempts__lt=QUICK_ATTEMPTS)
        return self.filter(Q(due_at__lte=now or clock.now()) | Q(leased_until__isnull=False) | retrying)

    def failing(self) -> "JobQuerySet":
        """Those that have used up their quick tries. They are never given up."""
        return self.filter(attempts__gte=QUICK_ATTEMPTS).exclude(error="")

    def failed(self) -> "JobQuerySet":
        """Failing, and resting before the next try."""
        return self.failing().filter(leased_until=None, due_at__gt=clock.now())


class Job(models.Model):
    """Work still to do. Requests for the same work share a row, which is deleted when the work is done."""

    kind = models.CharField(max_length=20, choices=Kind)
    subject = models.BigIntegerField(help_text="The id of whatever the work is about, or 0.")
    queue = models.CharField(max_length=10, choices=Queue)
    priority = models.SmallIntegerField(choices=Priority)
    due_at = models.DateTimeField(null=True, help_text="Cleared by a claim, and set again by a later request.")
    lease = models.UUIDField(null=True)
    leased_until = models.DateTimeField(null=True)
    attempts = models.SmallIntegerField(default=0)
    error = models.CharField(max_length=200, blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="one_job_per_subject")]
        indexes = [models.Index(fields=["queue", "priority", "due_at"], name="next_job")]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"


class Heartbeat(models.Model):
    """When a queue's worker, or the scheduler, was last alive on a host."""

    role = models.CharField(max_length=10)
    host = models.CharField(max_length=255)
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["role", "host"], name="one_heartbeat_per_host")]

    def __str__(self) -> str:
        return f"{self.role} on {self.host}"
