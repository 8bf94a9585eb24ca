"""Background ratings: a public data set that teaches the model about films. Its raters are never members."""

import io
import os
from functools import partial

import numpy as np
from django.core.files import File
from django.db import transaction

from filmtrust.films.models import Film
from filmtrust.recommendations.models import Background
from filmtrust.recommendations.services import request_build
from filmtrust.recommendations.stored import storage
from recommender.arrays import Floats, Ints, lookup
from recommender.serving.entries import ENTRY, Entries, sample_of_raters

MOST_RATINGS = 300_000
"""Every build learns from them all, so of a larger set a sample of raters is kept."""


@transaction.atomic
def set_background(name: str, raters: Ints, film_ids: Ints, stars: Floats) -> None:
    """Replaces any earlier background. Of a rater's repeated ratings of a film, the last is kept."""
    ratings = sample_of_raters(raters, film_ids, stars, MOST_RATINGS)
    remove_background()
    if len(ratings):
        rater_count = len(np.unique(ratings["source"]))
        record = Background.objects.create(name=name, rater_count=rater_count, rating_count=len(ratings))
        content = io.BytesIO()
        np.save(content, ratings, allow_pickle=False)
        with storage().open(storage().save(record.file, File(content))) as saved:
            os.fsync(saved.fileno())


def current_background() -> Background | None:
    """One whose file has been lost counts as none, so that the admin is offered it again."""
    record = Background.objects.order_by("pk").last()
    return record if record and storage().exists(record.file) else None


@transaction.atomic
def remove_background() -> None:
    for record in Background.objects.all():
        transaction.on_commit(partial(storage().delete, record.file))
        record.delete()
    request_build()


def background_ratings(background: Background | None) -> Entries:
    """With each merged film's ratings passed to the film that it became."""
    if background is None:
        return np.empty(0, ENTRY)
    with storage().open(background.file) as file:
        ratings: Entries = np.load(file)
    merges = Film.objects.filter(merged_into__isnull=False).order_by("pk").values_list("pk", "merged_into")
    old, new = np.array(merges, int).reshape(-1, 2).T
    at = lookup(ratings["target"], old)
    ratings["target"][at >= 0] = new[at[at >= 0]]
    return ratings
