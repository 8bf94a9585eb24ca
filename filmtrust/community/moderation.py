"""Reports in the admin. A report shows the copy taken when it was made, and never the member's records themselves."""

from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Case, Q, QuerySet, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.text import Truncator

from filmtrust.accounts.models import Member
from filmtrust.community.roles import suspend_as
from filmtrust.core.errors import RefusedError
from filmtrust.core.transactions import atomic
from filmtrust.social import reports
from filmtrust.social.models import Report


@atomic
def suspend_reported(moderator: Member, report: Report) -> None:
    suspend_as(moderator, report.reported, True)
    reports.close(report, Report.Status.SUSPENDED)


ANSWERS: dict[str, tuple[Callable[[Member, Report], None], str]] = {
    "dismiss": (lambda _, report: reports.close(report, Report.Status.DISMISSED), "Dismissed."),
    "remove": (lambda _, report: reports.remove_content(report), "The content is removed."),
    "suspend": (suspend_reported, "The member is suspended."),
}


class ReportAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["about", "reason", "excerpt", "created_at", "status"]
    list_filter = ["status", "reason", "kind"]
    list_select_related = ["reported"]
    search_fields = ["reported__username"]
    actions = ["dismiss"]

    def get_queryset(self, request: Any) -> QuerySet[Report]:
        waiting_first = Q(status=Report.Status.OPEN)
        return reports.reports_for(request.user).order_by(Case(When(waiting_first, then=0), default=1), "-pk")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    @admin.display(description="About")
    def about(self, report: Report) -> str:
        name = report.reported.username
        return name if report.kind == Report.Kind.MEMBER else f"A {report.kind} by {name}"

    @admin.display(description="Text")
    def excerpt(self, report: Report) -> str:
        return Truncator(report.copy).chars(90)

    def change_view(self, request: Any, object_id: str, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        may_answer = self.has_change_permission(request)
        if not self.has_view_or_change_permission(request) or (request.method == "POST" and not may_answer):
            raise PermissionDenied
        if (report := self.get_object(request, object_id)) is None:
            raise Http404
        if (answer := request.POST.get("answer")) in ANSWERS:
            self._answer(request, [report], answer)
            return redirect("admin:social_report_changelist")
        context = self.admin_site.each_context(request) | {
            "title": f"Report: {self.about(report)}",
            "report": report,
            "may_answer": may_answer,
            "others": self.get_queryset(request).filter(reported=report.reported).exclude(pk=report.pk).count(),
        }
        return TemplateResponse(request, "social/moderate.html", context)

    @admin.action(description="Dismiss", permissions=["change"])
    def dismiss(self, request: HttpRequest, queryset: QuerySet[Report]) -> None:
        self._answer(request, queryset.filter(status=Report.Status.OPEN), "dismiss")

    def _answer(self, request: Any, chosen: Iterable[Report], answer: str) -> None:
        service, done = ANSWERS[answer]
        try:
            for report in chosen:
                service(request.user, report)
                self.log_change(request, report, done)
        except RefusedError as error:
            self.message_user(request, str(error), messages.ERROR)
        else:
            self.message_user(request, done)
