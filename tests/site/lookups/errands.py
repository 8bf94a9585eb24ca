from datetime import timedelta

from django.db.models import F
from django.test import TestCase

from filmtrust.jobs import tasks
from filmtrust.jobs.models import Job, Queue
from filmtrust.jobs.runner import run_next
from filmtrust.lookups.models import FilmData, Health, Inquiry, Listing, Search

CLOCKS = {
    Job: ["due_at"],
    Health: ["resting_until", "spent_until"],
    Inquiry: ["due_at"],
    Listing: ["fetched_at"],
    Search: ["asked_at"],
}


def configure(**fields):
    FilmData.objects.update_or_create(pk=1, defaults=fields)


def run_errands():
    """Runs the jobs that are due, and leaves those that wait. None may fail."""
    errands = Job.objects.filter(queue=Queue.ERRANDS)
    with TestCase.captureOnCommitCallbacks(execute=True):
        assert not all(run_next(errands) for _ in range(200)), "A job keeps asking for itself"
    assert not errands.exclude(error="").exists()


def routine(kind="details"):
    """What the scheduler does on its timer."""
    tasks.request(kind)
    run_errands()


def let_pass(**span):
    for model, names in CLOCKS.items():
        model.objects.update(**{name: F(name) - timedelta(**span) for name in names})
