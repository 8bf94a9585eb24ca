from django.db import models

from filmtrust.accounts.models import Member


class Cluster(models.Model):
    """Accounts that seem to act as one. While it waits for an answer, each screening brings it up to date."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        SUSPENDED = "suspended"
        FINE = "fine", "Marked as fine"

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    found_at = models.DateTimeField("found", auto_now_add=True)
    is_discreet = models.BooleanField(help_text="Its profiles are for friends only, so no film or follow is shown.")
    pushes = models.JSONField(help_text="Each is a `Push`.")
    followed_inside = models.PositiveIntegerField(help_text="How many of them another of them follows.")
    followed_outside = models.PositiveIntegerField(help_text="How many of them anyone else follows.")

    def __str__(self) -> str:
        return f"Cluster {self.pk}"


class Suspect(models.Model):
    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="suspects", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    was_suspended = models.BooleanField(default=False, help_text="With this cluster, so that undoing reinstates them.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cluster", "member"], name="once_in_a_cluster")]

    def __str__(self) -> str:
        return f"Suspect {self.pk}"
