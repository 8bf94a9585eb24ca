from django.db import models
from django.db.models import F

from filmtrust.films.models import Film


class Load(models.Model):
    """A load that an admin asked for in the browser."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    source = models.CharField(max_length=1000)
    background = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    message = models.TextField(blank=True, help_text="The stage it is at, or how it ended.")
    percent = models.PositiveSmallIntegerField(default=0, help_text="Of the stage.")

    class Meta:
        verbose_name = verbose_name_plural = "load a catalogue"

    def __str__(self) -> str:
        return self.source

    @property
    def is_unfinished(self) -> bool:
        return self.status in (self.Status.WAITING, self.Status.RUNNING)


class TwinQuerySet(models.QuerySet["Twin"]):
    def open(self) -> "TwinQuerySet":
        """Merging a pair points both of its sides at one film."""
        return self.filter(is_dismissed=False).exclude(film=F("other"))


class Twin(models.Model):
    """Two films that may be one."""

    film = models.ForeignKey(Film, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Film, models.CASCADE, related_name="+", verbose_name="may be the same as")
    is_dismissed = models.BooleanField(default=False)

    objects = TwinQuerySet.as_manager()

    class Meta:
        verbose_name = "possible duplicate"
        constraints = [models.UniqueConstraint(fields=["film", "other"], name="one_twin_per_pair")]

    def __str__(self) -> str:
        return f"Possible duplicate {self.pk}"
