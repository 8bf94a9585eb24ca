"""Models marked `is_derived` are left out of backups: all of them can be deleted, and a build makes them again.

Their references have no database constraints, so that a worker saving a result never clashes with a deletion.
Whatever is left dangling goes in the tidy-up after the next build.
"""

import uuid

from django.db import models
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.models import Sourced
from filmtrust.films.models import Film


class Dismissal(Sourced):
    """A film that a member is not interested in. Only they see it, and no model learns from it."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="dismissals", db_index=False)
    film = models.ForeignKey(Film, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "film"], name="one_dismissal_per_film")]

    def __str__(self) -> str:
        return f"Dismissal {self.pk}"


class Subscription(models.Model):
    """A streaming service that a member has. Only they see it."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="subscriptions", db_index=False)
    provider_id = models.PositiveIntegerField(help_text="TMDB's id for it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "provider_id"], name="one_subscription_per_service")]

    def __str__(self) -> str:
        return f"Subscription {self.pk}"


class Background(models.Model):
    """A public data set whose ratings teach the model about films. They are in a file. There is one at most."""

    name = models.CharField(max_length=100)
    key = models.UUIDField(default=uuid.uuid4)
    rater_count = models.PositiveIntegerField()
    rating_count = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.name

    @property
    def file(self) -> str:
        return f"background-{self.key}.npy"


class Build(models.Model):
    """A published snapshot. The newest is the current one."""

    is_derived = True

    key = models.UUIDField(default=uuid.uuid4, unique=True, help_text="Of its file in the snapshot storage.")
    built_at = models.DateTimeField(auto_now_add=True)
    member_count = models.PositiveIntegerField()
    background = models.CharField(max_length=100, blank=True, help_text="The name of the data set it learned from.")
    seconds = models.FloatField(default=0, help_text="The processor time that it took.")
    digest = models.CharField(max_length=64, blank=True, help_text="Of its ratings and follows, without their levels.")
    learned_at = models.DateTimeField(
        default=timezone.now, help_text="When the digest last changed. Unlike `built_at`, no change of level moves it."
    )
    rating_count = models.PositiveIntegerField(default=0)
    network = models.JSONField(default=dict, help_text="A `Shape`.")

    def __str__(self) -> str:
        return f"Build {self.pk}"


class Draft(models.Model):
    """A build whose steps are under way. There is one at most."""

    is_derived = True

    materials = models.UUIDField(help_text="The key of their file.")
    background = models.CharField(max_length=100, blank=True)
    absorbed = models.JSONField(help_text="The ids of the changes that the materials hold.")
    seconds = models.FloatField(help_text="The processor time so far.")
    is_outdated = models.BooleanField(default=False, help_text="Another build is wanted after it.")

    def __str__(self) -> str:
        return f"Draft {self.pk}"


class Step(models.Model):
    is_derived = True

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="steps")
    name = models.CharField(max_length=30)
    needs = models.JSONField(help_text="The names of the steps that come before it.")
    result = models.UUIDField(null=True, help_text="The key of its file, once it has run.")

    def __str__(self) -> str:
        return self.name


class Change(models.Model):
    """Marks a member whose shared ratings or follows may differ from the current snapshot."""

    is_derived = True

    member = models.OneToOneField(Member, models.CASCADE, related_name="+", db_constraint=False)

    def __str__(self) -> str:
        return f"Change {self.pk}"


class Outlook(models.Model):
    """The result of a member's last refresh. It is made from their exact levels, and is for their eyes alone."""

    is_derived = True

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="+", db_constraint=False)
    build = models.ForeignKey(Build, models.CASCADE, null=True, related_name="outlooks", db_constraint=False)
    picks = models.BinaryField(help_text="Forecast records, best first.")
    standpoint = models.BinaryField(
        help_text="What a page needs, with the build's snapshot, to score any other film."
    )  # empty in a brief outlook
    inferred_trust = models.BinaryField(help_text="Entry records.")

    def __str__(self) -> str:
        return f"Outlook {self.pk}"
