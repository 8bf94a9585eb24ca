"""A build as steps that any worker can take."""

import errno
from pathlib import Path

import numpy as np
import pytest

from filmtrust.accounts.models import Member
from filmtrust.community.datasets import load_dataset
from filmtrust.community.membership import set_suspended
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import run_next
from filmtrust.ratings.models import Rating
from filmtrust.recommendations import build, snapshots, stored
from filmtrust.recommendations.materials import gather_materials, pooled_ratings
from filmtrust.recommendations.models import Build, Draft, Step
from filmtrust.recommendations.services import request_build, start_afresh
from recommender.serving import recipe
from recommender.storage import flatten
from tests.club import work
from tests.recommender.communities import community, dataset


@pytest.fixture(autouse=True)
def loaded(site, monkeypatch):
    monkeypatch.setattr(build, "FEWEST_TO_SHARE", 0)
    load_dataset(dataset(*community(3, members=16, films=50, linked=0.1, levels=[1])))


def run(*kinds, times=1000):
    while times and run_next(Job.objects.filter(kind__in=kinds)):
        times -= 1


def arrays():
    return flatten(snapshots.load(snapshots.current_build()), "")


def test_steps_in_any_order_make_what_one_process_makes(monkeypatch):
    monkeypatch.setattr("recommender.similarity.BLOCK_PAIRS", 1000)
    whole = flatten(recipe.build_snapshot(gather_materials(pooled_ratings(), None)), "")
    monkeypatch.setattr(recipe, "PAIRS_PER_STEP", 2000)
    run(Kind.BUILD)
    assert Step.objects.filter(name__startswith="similarity").count() > 3
    assert Step.objects.filter(name__startswith="lesson").count() == 10
    while job := Job.objects.filter(kind=Kind.STEP).order_by("-subject").first():
        assert not Build.objects.exists()
        run_next(Job.objects.filter(pk=job.pk))
    for name, array in arrays().items():
        if array.dtype.names:
            assert array.tobytes() == whole[name].tobytes(), name
        else:
            np.testing.assert_allclose(array, whole[name], atol=1e-5, err_msg=name)
    work()
    assert stored.keys() == {Build.objects.get().key}


def test_a_request_during_a_build_waits_for_it_and_is_not_lost():
    run(Kind.BUILD)
    draft, count = Draft.objects.get(), Rating.objects.count()
    Rating.objects.earliest("pk").delete()
    request_build()
    run(Kind.BUILD)
    assert Draft.objects.get() == draft
    run(Kind.STEP)
    assert snapshots.current_build().rating_count == count
    work()
    assert snapshots.current_build().rating_count == count - 1


def test_a_slow_last_step_does_not_publish_over_a_newer_build(monkeypatch):
    run(Kind.BUILD)
    run(Kind.STEP, times=Step.objects.count() - 1)
    publish_late = build.take_step(Step.objects.get(result=None).pk)
    monkeypatch.setattr(build, "FEWEST_TO_SHARE", 10**6)
    start_afresh()
    run(Kind.BUILD)
    newer = Build.objects.get()
    publish_late()
    assert Build.objects.get() == newer


def test_a_build_that_loses_a_file_starts_again():
    run(Kind.BUILD)
    run(Kind.STEP, times=1)
    Path(stored.path(Step.objects.exclude(result=None).get().result)).write_bytes(b"")
    work()
    assert Build.objects.get().rating_count == Rating.objects.count()


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:9000] + b"\xff" + data[9001:]])
def test_a_damaged_snapshot_is_never_used(monkeypatch, damage):
    monkeypatch.setattr(build, "FEWEST_TO_SHARE", 10**6)
    work()
    assert arrays()
    file = Path(stored.path(Build.objects.get().key))
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(stored.LostError):
        arrays()


def test_a_full_disk_leaves_no_half_written_file(monkeypatch):
    def pieces(_):
        yield b"half"
        raise OSError(errno.ENOSPC, "No space left on device")

    before = stored.keys()
    monkeypatch.setattr(stored, "pieces_of", pieces)
    run(Kind.BUILD, times=1)
    assert (stored.keys(), Job.objects.get(kind=Kind.BUILD).attempts) == (before, 1)


def test_builds_that_never_finish_leave_no_pile_of_files(django_capture_on_commit_callbacks):
    before = stored.keys()
    for _ in range(3):
        request_build()
        with django_capture_on_commit_callbacks(execute=True):
            run(Kind.BUILD)
        run_next(Job.objects.filter(kind=Kind.STEP, subject__in=Step.objects.values("pk")))
        Job.objects.filter(kind=Kind.STEP).update(error="MemoryError")
    assert stored.keys() - before == {Draft.objects.get().materials, Step.objects.exclude(result=None).get().result}


def test_a_suspended_member_keeps_no_old_snapshot(monkeypatch):
    monkeypatch.setattr(build, "FEWEST_TO_SHARE", 10**6)
    work()
    set_suspended(Member.objects.earliest("pk"), True)
    run(Kind.REFRESH)
    work()
    assert stored.keys() == {snapshots.current_build().key}


def test_builds_that_follow_one_another_do_not_keep_the_screening_waiting(monkeypatch):
    monkeypatch.setattr(build, "FEWEST_TO_SHARE", 10**6)
    run(Kind.BUILD)
    request_build()
    run(Kind.BUILD, Kind.SCREEN, times=1)
    assert not Job.objects.filter(kind=Kind.SCREEN).exists()
