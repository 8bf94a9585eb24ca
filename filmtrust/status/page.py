"""The status page, which the admin site serves."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from filmtrust.core.models import Site
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.services import retry
from filmtrust.recommendations.snapshots import current_build
from filmtrust.status import selectors
from filmtrust.status.models import LEAST_RATINGS, Measurement
from filmtrust.status.services import request_measurement

MOST_LISTED = 50


def status(request: Any) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    if request.method == "POST":
        _act(request)
        return redirect(request.path)
    build, backlogs = current_build(), selectors.backlogs()
    context = admin.site.each_context(request) | {
        "title": "Status",
        "queues": [(worker, backlogs.get(worker.queue)) for worker in (*selectors.workers(), selectors.scheduler())],
        "grain": selectors.GRAIN,
        "jobs": selectors.listed_jobs()[:MOST_LISTED],
        "errors": selectors.unlisted_errors(),
        "build": build,
        "method": Site.current().prediction_model,
        "measurement": Measurement.objects.first(),
        "is_measuring": Job.objects.filter(kind=Kind.MEASURE).under_way().exists(),
        "least_ratings": LEAST_RATINGS,
        "network": selectors.network(build),
    }
    return TemplateResponse(request, "admin/status.html", context)


def _act(request: Any) -> None:
    if "measure" in request.POST:
        request_measurement()
    elif (kind := request.POST.get("retry", "")) in ("unlisted", *selectors.NAMED_ON_FAILURE):
        retry(selectors.unlisted_failures() if kind == "unlisted" else Job.objects.filter(kind=kind))
        messages.success(request, "The work is queued again.")
