import secrets
from typing import Self

from django.db import models


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class PredictionModel(models.TextChoices):
    BLEND = "blend", "The blend: the most accurate, and the best defended against fake accounts"
    TRUSTWALKER = "trustwalker", "TrustWalker: a walk over each member's network"
    BASELINE = "baseline", "Averages: how each film is rated, and how each member rates"


class Site(models.Model):
    """The single row of settings that admins change while the site runs."""

    open_to_visitors = models.BooleanField(
        default=False, help_text="Anyone may browse films and public profiles without signing in."
    )
    open_to_join = models.BooleanField(default=False, help_text="Anyone may sign up without an invitation.")
    vouch_after_days = models.PositiveSmallIntegerField(
        "count newcomers in full after",
        null=True,
        blank=True,
        help_text="Days. If empty, those who sign up count in full only once members follow or invite them. "
        "A number suits a large site where few follow each other, but fake accounts can wait too.",
    )
    prediction_model = models.CharField(
        max_length=20,
        choices=PredictionModel,
        default=PredictionModel.BLEND,
        help_text="What predictions and picks go by, except for members who choose their network alone.",
    )
    blur_secret = models.CharField(max_length=64, default=new_secret, editable=False)
    setup_token = models.CharField(max_length=64, default=new_secret, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = "site settings"

    def __str__(self) -> str:
        return "Site settings"

    @classmethod
    def current(cls) -> Self:
        return cls.objects.get_or_create(pk=1)[0]


class Source(models.Model):
    """Where a batch of records came from, so that it can be undone. What was typed in has no source."""

    class Kind(models.TextChoices):
        STARTER = "starter", "Starter catalogue"
        CATALOGUE = "catalogue"
        WIKIDATA = "wikidata"
        TMDB = "tmdb", "TMDB"
        IMPORT = "import"
        DATASET = "dataset", "Research data set"
        SIMULATION = "simulation", "Simulated community"

    kind = models.CharField(max_length=12, choices=Kind)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.get_kind_display()


class Sourced(models.Model):
    """A record that goes when its source is undone."""

    source = models.ForeignKey(Source, models.CASCADE, null=True, blank=True, editable=False, related_name="+")

    class Meta:
        abstract = True
