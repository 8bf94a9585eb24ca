from django.db import models

from filmtrust.accounts.models import Member

MOST_DISMISSALS = 10_000


class Advice(models.TextChoices):
    FOLLOW = "follow"
    TRUST_MORE = "more"
    TRUST_LESS = "less"


class Dismissal(models.Model):
    """Advice about someone that a member does not want again. It is as secret as a level."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    about = models.ForeignKey(Member, models.CASCADE, related_name="+")
    advice = models.CharField(max_length=10, choices=Advice)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "advice", "about"], name="advice_dismissed_once")]

    def __str__(self) -> str:
        return f"Dismissal {self.pk}"
