"""What members are shown, read through the selectors behind the pages and the API."""

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.db.models import Avg

from filmtrust.core.models import PredictionModel, Site
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import finish
from filmtrust.jobs.services import enqueue
from filmtrust.nights.tastes import Tastes
from filmtrust.ratings.averages import film_histogram
from filmtrust.recommendations import snapshots
from filmtrust.recommendations.reviews import reviews_by_trust
from filmtrust.recommendations.selectors import predicted_stars, well_known_films
from filmtrust.social.selectors import thread
from recommender.arrays import lookup


def run(*kinds):
    finish(Job.objects.filter(kind__in=kinds))


def rebuild():
    """The build's refreshes of everyone are dropped, as `predictions` refreshes those whom it reads."""
    Job.objects.all().delete()
    enqueue(Kind.BUILD)
    run(Kind.BUILD, Kind.STEP)
    run(Kind.SCREEN)


def predictions(members, films):
    """Methods × members × films."""
    ids, tables = [film.pk for film in films], []
    for method in PredictionModel.values:
        Site.objects.update(prediction_model=method)
        Job.objects.filter(kind=Kind.REFRESH).delete()
        enqueue(Kind.REFRESH, [member.pk for member in members])
        run(Kind.REFRESH)
        tables.append([list(predicted_stars(member, ids).values()) for member in members])
    Site.objects.update(prediction_model=PredictionModel.BLEND)
    return np.array(tables)


def averages(films, guests):
    """By where each is shown."""
    snapshot, ids = snapshots.load(snapshots.current_build()), np.array([film.pk for film in films])
    numbers = lookup(ids, snapshot.shelf.ids)
    return {
        "Plain mean": np.array([film.ratings.aggregate(mean=Avg("stars"))["mean"] for film in films]),
        "Film page": np.array([film_histogram(film).average for film in films]),
        "Cards": snapshot.films["members"]["average"][numbers].copy(),
        "Statistics": np.array([snapshot.ratings.data[snapshot.ratings.indices == at].mean() for at in numbers]),
        "Movie night": Tastes(guests).stars(ids).mean(axis=0),
    }


def welcome_grid():
    return {film.pk for film in well_known_films(1, 24).items}


def fakes_ahead(members, reviews):
    """In how many lists of reviews, or of likers, a fake comes before a real member who is not the reader."""
    lists = []
    for viewer in (AnonymousUser(), *members):
        for review in reviews:
            lists.append([item.review.member for item in reviews_by_trust(viewer, review.film, 1, 10).items])
            lists.append(thread(viewer, review, 1).likers)
    real_first = [[not one.username.startswith("fake") for one in authors] for authors in lists]
    return sum(not any(flags) or flags != sorted(flags, reverse=True) for flags in real_first), len(lists)
