"""Taking part in research, and doing it."""

from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework.serializers import BooleanField, CharField, DateTimeField, DictField, IntegerField, ListField

from filmtrust.api.base import View, operation
from filmtrust.api.fields import Choice, Shape
from filmtrust.api.paging import PageQuery, paged
from filmtrust.exports import selectors, services
from filmtrust.exports.models import (
    LONGEST_AFFILIATION,
    LONGEST_PURPOSE,
    TERMS,
    Export,
    ExportKind,
    Researcher,
    State,
)


class Consent(Shape):
    anonymised = BooleanField()
    pseudonymised = BooleanField(help_text="Your real ratings and follows under a fresh id. You could be found in it.")


class ApplicationInput(Shape):
    affiliation = CharField(max_length=LONGEST_AFFILIATION)
    purpose = CharField(max_length=LONGEST_PURPOSE)
    wants_pseudonymised = BooleanField(default=False)
    accepts_terms = BooleanField(help_text="Those that a GET gives.")


class ApplicationReply(Shape):
    affiliation = CharField()
    purpose = CharField()
    wants_pseudonymised = BooleanField()
    status = Choice(Researcher.Status.values)
    answer = CharField(help_text="The admin's note.")
    kinds = ListField(child=Choice(ExportKind.values), help_text="The exports that you may request.")
    applied_at = DateTimeField()


class ResearchReply(Shape):
    terms = ListField(child=CharField())
    application = ApplicationReply(allow_null=True)


class ExportInput(Shape):
    kind = Choice(ExportKind.values, default=ExportKind.ANONYMISED.value)


class ExportReply(Shape):
    id = IntegerField()
    kind = Choice(ExportKind.values)
    simulated = BooleanField()
    state = Choice(State.values)
    message = CharField(help_text="The stage of the work, or why there is no download.")
    created_at = DateTimeField()
    expires_at = DateTimeField(allow_null=True)
    counts = DictField(child=IntegerField(), allow_null=True, help_text="Once it is ready.")


class OwnConsent(View):
    @operation(Consent)
    def get(self) -> Any:
        """The kinds of research export that you take part in"""
        member = self.member
        return {"anonymised": member.in_anonymised_research, "pseudonymised": member.in_pseudonymised_research}

    @operation(Consent, body=Consent)
    def put(self, **kinds: bool) -> Any:
        """Choose them"""
        services.set_consent(self.member, **kinds)
        return kinds


class Application(View):
    @operation(ResearchReply)
    def get(self) -> Any:
        """The terms for researchers, and your application"""
        return {"terms": TERMS, "application": selectors.application_of(self.member)}

    @operation(ResearchReply, body=ApplicationInput)
    def put(self, **given: Any) -> Any:
        """Apply to be a researcher

        It replaces any earlier application, and ends the approval of that.
        """
        return {"terms": TERMS, "application": services.apply(self.member, **given)}


class Exports(View):
    @operation(paged(ExportReply), query=PageQuery)
    def get(self) -> Any:
        """The research exports that you have requested"""
        return self.pager.reply(list(map(_progress, self.pager.rows(selectors.exports_of(self.member)))))

    @operation(ExportReply, body=ExportInput, status=202)
    def post(self, kind: str) -> Any:
        """Request one"""
        return _progress(services.request_export(self.member, kind))


class OneExport(View):
    @operation(ExportReply)
    def get(self, export_id: int) -> Any:
        """How far one has got"""
        return _progress(get_object_or_404(selectors.exports_of(self.member), pk=export_id))


class Download(View):
    @operation("application/zip")
    def post(self, export_id: int) -> FileResponse:
        """Download one that is ready

        It is a POST, as each download is logged.
        """
        file, name = services.download(get_object_or_404(selectors.exports_of(self.member), pk=export_id))
        return FileResponse(file, as_attachment=True, filename=name)


def _progress(export: Export) -> dict[str, Any]:
    progress, edition = selectors.progress_of(export), export.edition
    about = {"kind": edition.kind, "simulated": bool(edition.source_id)}
    return vars(export) | vars(progress) | about | {"counts": edition.counts if progress.state == State.READY else None}
