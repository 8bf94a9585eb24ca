"""Accuracy on this site: a copy of the model is built without some shared ratings, and asked for them.

No private rating bears on the figures, nor any level: measuring twice would show that a blurred one had changed.
"""

from dataclasses import replace
from datetime import timedelta

import numpy as np
from django.utils import timezone

from filmtrust.core.models import Site, Source
from filmtrust.jobs.runner import Save
from filmtrust.recommendations import snapshots
from filmtrust.recommendations.background import current_background
from filmtrust.recommendations.labels import fetch_labels
from filmtrust.recommendations.materials import gather_materials, pooled_ratings
from filmtrust.recommendations.tags import fetch_tags
from filmtrust.status.models import LEAST_RATINGS, Measurement
from filmtrust.status.services import request_measurement
from filmtrust.trust.levels import DEFAULT_LEVEL
from filmtrust.trust.selectors import evidence_links
from recommender.arrays import Floats, pattern
from recommender.serving.entries import ENTRY, Entries, Recent
from recommender.serving.forecast import Forecaster
from recommender.serving.recipe import build_snapshot
from recommender.serving.snapshot import Snapshot
from recommender.serving.standpoint import Method, Standpoint
from recommender.serving.view import View

HIDDEN_SHARE = 0.1
MOST_HIDDEN = 1000
REST = timedelta(days=1)


def review(_: int) -> Save:
    """Measuring costs a build, so it is done once a day at most, and only after a change."""
    build, last = snapshots.current_build(), Measurement.objects.first()
    if build is None or build.rating_count < LEAST_RATINGS:
        return lambda: None
    is_same = last and (last.digest, last.method) == (build.digest, Site.current().prediction_model)
    is_recent = last and timezone.now() - last.measured_at < REST
    return (lambda: None) if is_same or is_recent else request_measurement


def measure(_: int) -> Save:
    build, method = snapshots.current_build(), Site.current().prediction_model
    simulation = Source.objects.filter(kind=Source.Kind.SIMULATION).first()
    ratings = np.sort(pooled_ratings(), order=["source", "target"])
    if build is None or len(ratings) < LEAST_RATINGS:
        return lambda: None
    count = min(int(HIDDEN_SHARE * len(ratings)), MOST_HIDDEN)
    hidden = np.random.default_rng(0).choice(len(ratings), count, replace=False)
    snapshot = build_snapshot(gather_materials(np.delete(ratings, hidden), current_background()))
    snapshot = replace(snapshot, links=pattern(snapshot.links) * DEFAULT_LEVEL)
    model, baseline = _errors(snapshot, ratings[hidden], Method(method))
    result = Measurement(
        source=simulation,
        digest=build.digest,
        method=method,
        rating_count=count,
        rmse=np.sqrt(np.mean(model**2)),
        mae=model.mean(),
        baseline_rmse=np.sqrt(np.mean(baseline**2)),
        baseline_mae=baseline.mean(),
        margin=1.96 * np.std(baseline - model, ddof=1) / np.sqrt(count),
    )

    def save() -> None:
        Measurement.objects.all().delete()
        if simulation is None or Source.objects.filter(pk=simulation.pk).exists():
            result.save()

    return save


def _errors(snapshot: Snapshot, hidden: Entries, method: Method) -> Floats:
    """Two rows of absolute errors: the method's and the baseline's."""
    predicted = np.empty((2, len(hidden)))
    for member in np.unique(hidden["source"]).tolist():
        theirs = hidden["source"] == member
        forecaster = Forecaster(snapshot, Standpoint.of(_view(snapshot, member), method), fetch_tags, fetch_labels)
        films = hidden["target"][theirs]
        predicted[:, theirs] = forecaster.stars(films), forecaster.baseline(forecaster.numbers(films))
    errors: Floats = np.abs(predicted - hidden["value"])
    return errors


def _view(snapshot: Snapshot, member: int) -> View:
    """A member as the snapshot has them, with nothing from the database that it lacks."""
    nobody, nothing = np.empty(0, int), np.empty(0, ENTRY)
    evidence = np.array(evidence_links().filter(truster=member).values_list("trusted", flat=True), int)
    return View(
        snapshot,
        member,
        links=Recent(nobody, nothing),
        evidence=evidence,
        unlevelled=evidence,
        distrusted=nobody,
        hidden=nobody,
        fetch_ratings=lambda _: nothing,
    )
