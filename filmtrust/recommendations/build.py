"""The site-wide build. One job reads the database, and then each step of the recipe is a job for any worker."""

import time
from functools import partial
from uuid import UUID

from django.db.models import F

from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import Save
from filmtrust.jobs.services import enqueue
from filmtrust.recommendations import stored
from filmtrust.recommendations.background import current_background
from filmtrust.recommendations.materials import gather_materials, pooled_ratings
from filmtrust.recommendations.models import Change, Draft, Step
from filmtrust.recommendations.publishing import discard, new_build, publish
from filmtrust.recommendations.services import request_build
from recommender.serving.materials import Materials
from recommender.serving.recipe import SNAPSHOT, build_snapshot, recipe

FEWEST_TO_SHARE = 20_000
"""With fewer ratings, a build is over before other workers could help."""


def build(_: int) -> Save:
    if _is_progressing():
        return _wait_for_draft
    # Read before the data: a change that comes later gets a new mark, which outlives this build.
    absorbed = list(Change.objects.values_list("pk", flat=True))
    background, started = current_background(), time.process_time()
    materials, name = gather_materials(pooled_ratings(), background), background.name if background else ""
    if materials.ratings.nnz + materials.background.nnz < FEWEST_TO_SHARE:
        record = new_build(build_snapshot(materials), name)
        return partial(publish, record, absorbed, time.process_time() - started)
    steps, key = recipe(materials), stored.write(materials)
    draft = Draft(materials=key, background=name, absorbed=absorbed, seconds=time.process_time() - started)

    def begin() -> None:
        discard(Draft.objects.all())
        draft.save()
        made = Step.objects.bulk_create(Step(draft=draft, name=name, needs=step.needs) for name, step in steps.items())
        _start([step for step in made if not step.needs])

    return begin


def take_step(step_id: int) -> Save:
    step = Step.objects.select_related("draft").filter(pk=step_id, result=None).first()
    if step is None:
        return lambda: None
    draft, started = step.draft, time.process_time()
    keys = {name: key for name, key in draft.steps.values_list("name", "result") if key}
    try:
        materials = stored.read(Materials, draft.materials)
        steps = recipe(materials)
        if step.name not in steps or not keys.keys() >= set(needs := steps[step.name].needs):
            return partial(_abandon, draft)  # it was replaced meanwhile, or begun by another version
        given = [stored.read(steps[name].makes, keys[name]) for name in needs]
    except stored.LostError:
        return partial(_abandon, draft)
    result = steps[step.name].run(materials, *given)
    if step.name != SNAPSHOT:
        return partial(_finish_step, step, stored.write(result), time.process_time() - started)
    record = new_build(result, draft.background)
    seconds = time.process_time() - started

    def finish() -> None:
        if held := Draft.objects.select_for_update().filter(pk=draft.pk).first():
            publish(record, held.absorbed, held.seconds + seconds)
            if held.is_outdated:
                request_build()

    return finish


def _is_progressing() -> bool:
    """A draft that has stalled is replaced, as new materials may be just what it needs."""
    jobs = Job.objects.filter(kind=Kind.STEP, subject__in=Step.objects.values("pk"))
    return set(jobs.values_list("error", flat=True)) == {""}


def _wait_for_draft() -> None:
    if not Draft.objects.update(is_outdated=True):
        request_build()


def _finish_step(step: Step, result: UUID, seconds: float) -> None:
    """Updating the draft locks it, so of two steps that end together, the second sees the first."""
    if Draft.objects.filter(pk=step.draft_id).update(seconds=F("seconds") + seconds):
        Step.objects.filter(pk=step.pk).update(result=result)
        steps = list(Step.objects.filter(draft=step.draft_id))
        done = {other.name for other in steps if other.result}
        _start([other for other in steps if step.name in other.needs and done.issuperset(other.needs)])


def _start(steps: list[Step]) -> None:
    for step in sorted(steps, key=lambda step: step.pk):  # one by one, so that they fall due in the recipe's order
        enqueue(Kind.STEP, [step.pk])


def _abandon(draft: Draft) -> None:
    if discard(Draft.objects.filter(pk=draft.pk)):
        request_build()
