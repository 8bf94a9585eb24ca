from django.db import models
from django.utils import timezone

from filmtrust.core.models import PredictionModel, Sourced

LEAST_RATINGS = 500
"""With fewer on the site, too few could be hidden to tell anything."""


class Measurement(Sourced):
    """The latest errors, in stars, of a copy of the model on ratings that were hidden from it.

    If simulated members took part, the simulation is its source.
    """

    measured_at = models.DateTimeField(default=timezone.now)
    digest = models.CharField(max_length=64, help_text="That of the build which was current.")
    method = models.CharField(max_length=20, choices=PredictionModel)
    rating_count = models.PositiveIntegerField(help_text="How many were hidden.")
    rmse = models.FloatField()
    mae = models.FloatField()
    baseline_rmse = models.FloatField()
    baseline_mae = models.FloatField()
    margin = models.FloatField(help_text="Half of the 95% interval for the difference between the two MAEs.")

    def __str__(self) -> str:
        return f"Measurement {self.pk}"

    @property
    def gain(self) -> float:
        return self.baseline_mae - self.mae

    @property
    def is_decisive(self) -> bool:
        return abs(self.gain) > self.margin
