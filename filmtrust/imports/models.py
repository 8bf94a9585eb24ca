from functools import cached_property

import msgspec
from django.db import models

from filmtrust.accounts.models import Member
from filmtrust.core.links import path_to
from filmtrust.core.models import Source
from filmtrust.films.models import Film
from filmtrust.imports.history import History, Record, Scale


class Status(models.TextChoices):
    READING = "reading", "Reading the file"
    ASKING = "asking", "Waiting for your answer"
    PREVIEW = "preview", "Waiting for you to start it"
    IMPORTING = "importing"
    MATCHING = "matching", "Matching again"
    DONE = "done", "Imported"
    UNDOING = "undoing"
    UNDONE = "undone"
    CANCELLED = "cancelled"
    FAILED = "failed", "Could not be read"


WORKING = (Status.READING, Status.IMPORTING, Status.MATCHING, Status.UNDOING)
WAITING = (Status.ASKING, Status.PREVIEW)
STANDING = (Status.IMPORTING, Status.MATCHING, Status.DONE)


class Sharing(models.TextChoices):
    """Other sites' files do not say which entries were private."""

    RATINGS = "ratings", "Share my ratings, and keep my diary, reviews and lists private"
    EVERYTHING = "everything", "Share everything, with whoever may see my profile"
    NOTHING = "nothing", "Keep everything private"


class Import(models.Model):
    """One file of a member's. What it writes carries its `source`."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="imports")
    source = models.OneToOneField(Source, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=200, blank=True)
    digest = models.CharField(max_length=64, blank=True, help_text="Of the file and the choices sent with it.")
    created_at = models.DateTimeField(auto_now_add=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.READING)
    message = models.TextField(blank=True, help_text="Why the file was refused, or what the member must answer.")
    has_started = models.BooleanField(default=False, help_text="It has begun to write.")
    outline = models.JSONField(null=True, help_text="The file's history, less its records.")

    has_preview = models.BooleanField(default=True)
    day_first = models.BooleanField(null=True)
    sharing = models.CharField(max_length=10, choices=Sharing, default=Sharing.RATINGS)
    chosen_scale = models.JSONField(null=True)
    restores_account = models.BooleanField(null=True, help_text="Unless chosen, it does if the member has no ratings.")
    overwrites = models.BooleanField(default=False, help_text="The file's ratings win, however old they are.")
    earlier_profile = models.JSONField(null=True, help_text="Set once the account is restored.")

    def __str__(self) -> str:
        return f"Import {self.pk}"

    def get_absolute_url(self) -> str:
        return path_to("import", self.pk)

    @cached_property
    def history(self) -> History:
        return msgspec.convert(self.outline, History)

    @property
    def scale(self) -> Scale:
        return Scale(*self.chosen_scale) if self.chosen_scale else self.history.scale

    @property
    def is_working(self) -> bool:
        return self.status in WORKING


class Upload(models.Model):
    """The file itself, until it has been read. Here any worker can reach it, and it goes with its member."""

    of = models.OneToOneField(Import, models.CASCADE, primary_key=True, related_name="+")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Upload {self.pk}"


class Outcome(models.TextChoices):
    REVIEW = "review", "For you to settle"
    MATCHED = "matched"
    CREATED = "created", "New to the catalogue"
    SKIPPED = "skipped"
    ERROR = "error", "Could not be read"


class Effect(models.TextChoices):
    ADDED = "added"
    UNCHANGED = "unchanged", "Already here"
    KEPT = "kept", "Yours was kept"


class Item(models.Model):
    """One film of a file, or one row that failed."""

    of = models.ForeignKey(Import, models.CASCADE, related_name="items", db_index=False)
    encoded = models.TextField(help_text="Its record, as JSON.")
    key = models.TextField(help_text="The same in each of a member's files, so that they settle a doubt only once.")
    title_key = models.TextField(help_text="The file's title, folded.")
    rows = models.PositiveIntegerField()
    score = models.FloatField(null=True)
    outcome = models.CharField(max_length=10, choices=Outcome)
    reason = models.TextField(blank=True)
    film = models.ForeignKey(Film, models.SET_NULL, null=True, related_name="+")
    candidates = models.JSONField(default=list)
    is_loose = models.BooleanField(default=False, help_text="It was matched to a film of another title or year.")
    is_apart = models.BooleanField(default=False, help_text="It gets a film of its own, whatever its namesakes.")
    is_settled = models.BooleanField(default=False, help_text="The member chose its outcome.")
    effect = models.CharField(max_length=10, choices=Effect, blank=True, help_text="Empty until it is imported.")

    class Meta:
        indexes = [models.Index(fields=["of", "outcome", "effect"], name="items_by_outcome")]

    def __str__(self) -> str:
        return f"Item {self.pk}"

    @cached_property
    def record(self) -> Record:
        return msgspec.json.decode(self.encoded, type=Record)


IMPORTED = (Outcome.MATCHED, Outcome.CREATED)
