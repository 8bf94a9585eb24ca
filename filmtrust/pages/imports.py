"""Bringing a history in, and taking it out."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db.models import Count, Q
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django_htmx.http import HttpResponseClientRefresh

from filmtrust.core.errors import RefusedError
from filmtrust.core.paging import page_of
from filmtrust.films.search import search_films
from filmtrust.films.selectors import listed_films
from filmtrust.imports import selectors, services
from filmtrust.imports.exporting import archive_name, export_archive
from filmtrust.imports.history import Scale
from filmtrust.imports.models import Effect, Import, Item, Outcome, Sharing, Status
from filmtrust.imports.readers import MAX_BYTES
from filmtrust.pages.base import MemberRequest, action, go_back, page_number, render_page, search_query

PAGE_SIZE = 30
TABS = {
    "review": ("To settle", Q(outcome=Outcome.REVIEW)),
    "error": ("Failed", Q(outcome=Outcome.ERROR)),
    "loose": ("Worth a look", Q(outcome=Outcome.MATCHED, is_loose=True)),
    "kept": ("Yours kept", Q(effect=Effect.KEPT)),
    "matched": ("Matched", Q(outcome=Outcome.MATCHED)),
    "created": ("New films", Q(outcome=Outcome.CREATED)),
    "skipped": ("Skipped", Q(outcome=Outcome.SKIPPED)),
}


class ChoicesForm(forms.Form):
    sharing = forms.ChoiceField(choices=Sharing, required=False, widget=forms.RadioSelect)
    low = forms.FloatField(required=False)
    high = forms.FloatField(required=False)
    restore_account = forms.BooleanField(required=False)

    def choices(self) -> dict[str, Any]:
        if not self.is_valid():
            raise RefusedError("The ends of the scale must be numbers.")
        low, high = self.cleaned_data.pop("low"), self.cleaned_data.pop("high")
        return self.cleaned_data | {"scale": None if low is None or high is None else Scale(low, high)}


def imports(request: MemberRequest) -> HttpResponse:
    error = ""
    if request.method == "POST":
        try:
            if not (file := request.FILES.get("file")):
                raise RefusedError("Choose a file first.")
            return redirect(services.start_import(request.user, file.read(), file.name or ""))
        except RefusedError as refusal:
            error = str(refusal)
    page = page_of(selectors.imports_of(request.user), page_number(request), 20)
    context = {"error": error, "page": page, "most_bytes": MAX_BYTES, "most_megabytes": MAX_BYTES >> 20}
    return render(request, "imports/imports.html", context, status=400 if error else 200)


def detail(request: MemberRequest, import_id: int) -> HttpResponse:
    job = _own(request, import_id)
    if job.is_working:
        progress = {"job": job, "tally": selectors.tally(job), "has_stalled": selectors.has_stalled(job)}
        return render_page(request, "imports/working.html", "progress", progress)
    if request.htmx:
        return HttpResponseClientRefresh()
    if job.status not in (Status.PREVIEW, Status.DONE):
        return render(request, "imports/halted.html", {"job": job})
    context, query = _summary(job), search_query(request)
    names = [name for name, *_ in context["tabs"]] or ["matched"]
    shown = wanted if (wanted := request.GET.get("show", "")) in names else names[0]
    items = selectors.find_items(job, query) if query else job.items.filter(TABS[shown][1])
    page = page_of(items.order_by("pk"), page_number(request), PAGE_SIZE)
    context |= {
        "shown": "" if query else shown,
        "query": query,
        "page": page,
        "lines": selectors.lines(job, page.items),
    }
    if job.status == Status.PREVIEW:
        context |= {"sharings": Sharing.choices, "scale": job.scale, "conversion": selectors.conversion(job, job.scale)}
    return render(request, "imports/import.html", context)


def conversion(request: MemberRequest, import_id: int) -> HttpResponse:
    """What the scores would become, on a scale that is being typed."""
    job = _own(request, import_id)
    if job.status != Status.PREVIEW:
        raise Http404
    try:
        scale = ChoicesForm(request.GET).choices()["scale"] or job.scale
        services.check_scale(scale, selectors.scores(job))
        context: dict[str, Any] = {"conversion": selectors.conversion(job, scale)}
    except RefusedError as error:
        context = {"scale_error": error}
    return render(request, "imports/import.html#conversion", context)


@action
def change(request: MemberRequest, import_id: int) -> HttpResponse:
    job, wanted = _own(request, import_id), request.POST.get("do", "")
    if wanted == "start":
        services.confirm(job, **ChoicesForm(request.POST).choices())
    elif wanted in ("day-first", "month-first"):
        services.answer_dates(job, day_first=wanted == "day-first")
    elif wanted == "discard":
        services.discard(job)
        return redirect("imports")
    elif wanted in services.COMMANDS:
        services.COMMANDS[wanted](job)
    return redirect(job)


def choose(request: MemberRequest, item_id: int) -> HttpResponse:
    item = _own_item(request, item_id)
    query = search_query(request) or item.record.film.title
    context = {"line": selectors.lines(item.of, [item])[0], "query": query, "films": search_films(query, limit=12)}
    return render_page(request, "imports/choose.html", "results", context)


@action
def settle(request: MemberRequest, item_id: int) -> HttpResponse:
    item, choice = _own_item(request, item_id), request.POST.get("choice", "")
    if choice in (Outcome.CREATED, Outcome.SKIPPED):
        services.settle(item, Outcome(choice))
    else:
        film = listed_films().filter(pk=choice).first() if choice.isdecimal() and len(choice) < 19 else None
        services.settle(item, Outcome.MATCHED, film)
    if "back" in request.POST:
        return redirect(f"{item.of.get_absolute_url()}?{urlencode({'q': item.record.film.title})}#items")
    if not request.htmx:
        return go_back(request, "#items")
    item.refresh_from_db()
    return render(request, "imports/settled.html", _summary(item.of) | {"line": selectors.lines(item.of, [item])[0]})


def export(request: MemberRequest) -> FileResponse:
    return FileResponse(export_archive(request.user), as_attachment=True, filename=archive_name(request.user))


def _summary(job: Import) -> dict[str, Any]:
    counts = job.items.aggregate(**{f"of_{name}": Count("pk", filter=rule) for name, (_, rule) in TABS.items()})
    tabs = [(name, label, count) for name, (label, _) in TABS.items() if (count := counts[f"of_{name}"])]
    arrivals = selectors.arrivals(job) if job.has_started else None
    return {"job": job, "tally": selectors.tally(job), "tabs": tabs, "arrivals": arrivals}


def _own(request: MemberRequest, import_id: int) -> Import:
    return get_object_or_404(selectors.imports_of(request.user), pk=import_id)


def _own_item(request: MemberRequest, item_id: int) -> Item:
    return get_object_or_404(Item.objects.filter(of__member=request.user).select_related("of"), pk=item_id)


urlpatterns = [
    path("imports/", imports, name="imports"),
    path("imports/<int:import_id>/", detail, name="import"),
    path("imports/<int:import_id>/conversion/", conversion, name="import_conversion"),
    path("imports/<int:import_id>/change/", change, name="change_import"),
    path("imports/items/<int:item_id>/", choose, name="choose_film"),
    path("imports/items/<int:item_id>/settle/", settle, name="settle_item"),
    path("settings/export/", export, name="export"),
]
