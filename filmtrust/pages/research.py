"""Taking part in research, and doing it."""

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from filmtrust.core.paging import page_of
from filmtrust.exports import limits, selectors, services
from filmtrust.exports.models import LONGEST_AFFILIATION, LONGEST_PURPOSE, TERMS, ExportKind
from filmtrust.pages.base import MemberRequest, action, page_number, refusal_shown_on, render_page, version_of
from filmtrust.pages.forms import Text

PAGE_SIZE = 20


class ApplicationForm(forms.Form):
    affiliation = Text(max_length=LONGEST_AFFILIATION, help_text="A university, a company, or “independent”.")
    purpose = Text(
        label="What do you want to find out?",
        max_length=LONGEST_PURPOSE,
        widget=forms.Textarea(attrs={"rows": 5}),
        help_text=f"Say too who will see the data. Up to {LONGEST_PURPOSE:,} characters.",
    )
    wants_pseudonymised = forms.BooleanField(
        label="I need pseudonymised exports too",
        required=False,
        help_text="They are personal data, and are approved separately. Say above why anonymised ones will not do.",
    )


@action
def consent(request: MemberRequest) -> HttpResponse:
    services.set_consent(request.user, **{kind: kind in request.POST for kind in ExportKind.values})
    messages.success(request, "Your research choices are saved.")
    return redirect("settings")


def research(request: MemberRequest) -> HttpResponse:
    page = page_of(selectors.exports_of(request.user), page_number(request), PAGE_SIZE)
    requests = [selectors.progress_of(export) for export in page.items]
    context = {
        "researcher": selectors.application_of(request.user),
        "page": page,
        "requests": requests,
        "is_working": any(one.is_unfinished for one in requests),
        "version": version_of([(one.export.pk, one.state, one.message) for one in requests]),
        "limits": limits,
    }
    return render_page(request, "research/research.html", "requests", context)


def apply(request: MemberRequest) -> HttpResponse:
    earlier = selectors.application_of(request.user)
    initial = {name: getattr(earlier, name) for name in ApplicationForm.base_fields} if earlier else None
    form = ApplicationForm(request.POST or None, initial=initial)
    if form.is_valid():
        with refusal_shown_on(form):
            services.apply(request.user, accepts_terms="accepts_terms" in request.POST, **form.cleaned_data)
            return redirect("research")
    return render(request, "research/apply.html", {"form": form, "terms": TERMS, "researcher": earlier})


@action
def request_export(request: MemberRequest) -> HttpResponse:
    return redirect(services.request_export(request.user, request.POST.get("kind", ExportKind.ANONYMISED)))


@action  # type: ignore[arg-type]
def download(request: MemberRequest, export_id: int) -> FileResponse:
    """A POST, so that no other site or prefetching browser can put a download in someone's name in the log."""
    file, name = services.download(get_object_or_404(selectors.exports_of(request.user), pk=export_id))
    return FileResponse(file, as_attachment=True, filename=name)


urlpatterns = [
    path("settings/research/", consent, name="research_consent"),
    path("research/", research, name="research"),
    path("research/apply/", apply, name="apply_as_researcher"),
    path("research/exports/", request_export, name="request_research_export"),
    path("research/exports/<int:export_id>/download/", download, name="download_research_export"),
]
