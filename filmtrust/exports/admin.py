"""Researchers and the log in the admin. Nothing here tells who opted in, or how many did."""

from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Case, QuerySet, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from filmtrust.core.errors import RefusedError
from filmtrust.exports import services
from filmtrust.exports.models import LONGEST_ANSWER, Event, Researcher
from filmtrust.exports.selectors import events_of

Status = Researcher.Status
LATEST_EVENTS = 20
ANSWERS: dict[str, tuple[Callable[..., None], str]] = {
    "approve": (services.approve, "Approve, for anonymised exports"),
    "refuse": (services.refuse, "Refuse"),
    "approve_pseudonymised": (services.approve_pseudonymised, "Approve pseudonymised exports too"),
    "revoke_pseudonymised": (services.revoke_pseudonymised, "Revoke pseudonymised exports alone"),
    "revoke": (services.revoke, "Revoke all access"),
}


class KeptAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Its rows come from the services, and stay."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Researcher)
class ResearcherAdmin(KeptAdmin):
    list_display = ["username", "affiliation", "applied_at", "status", "wants_pseudonymised", "may_have_pseudonymised"]
    list_filter = ["status", "may_have_pseudonymised"]
    search_fields = ["member__username", "affiliation"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Researcher]:
        waiting_first = Case(When(status=Status.WAITING, then=0), default=1)
        return Researcher.objects.select_related("member").order_by(waiting_first, "-applied_at")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    @admin.display(description="Member", ordering="member__username")
    def username(self, researcher: Researcher) -> str:
        return str(researcher)

    def change_view(self, request: Any, object_id: str, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        may_answer = self.has_change_permission(request)
        if not self.has_view_or_change_permission(request) or (request.method == "POST" and not may_answer):
            raise PermissionDenied
        if (researcher := self.get_object(request, object_id)) is None:
            raise Http404
        if (answer := request.POST.get("answer")) in ANSWERS:
            self._answer(request, researcher, answer)
            return redirect(request.path)
        context = self.admin_site.each_context(request) | {
            "title": f"Researcher: {researcher}",
            "researcher": researcher,
            "answers": [(name, ANSWERS[name][1]) for name in _open_answers(researcher) if may_answer],
            "longest_note": LONGEST_ANSWER,
            "events": events_of(researcher.member).order_by("-pk")[:LATEST_EVENTS],
        }
        return TemplateResponse(request, "research/answer.html", context)

    def _answer(self, request: Any, researcher: Researcher, answer: str) -> None:
        try:
            if request.POST.get("applied_at") != researcher.applied_at.isoformat():
                raise RefusedError(f"{researcher} has changed their application. Read it again.")
            ANSWERS[answer][0](researcher, by=request.user, note=request.POST.get("note", ""))
        except RefusedError as error:
            self.message_user(request, str(error), messages.ERROR)
        else:
            self.message_user(request, "Your answer is saved.")


def _open_answers(researcher: Researcher) -> Iterable[str]:
    if researcher.status == Status.APPROVED:
        return ["revoke_pseudonymised" if researcher.may_have_pseudonymised else "approve_pseudonymised", "revoke"]
    return ["approve", "refuse"] if researcher.status == Status.WAITING else ["approve"]


@admin.register(Event)
class EventAdmin(KeptAdmin):
    list_display = ["created_at", "username", "action", "kind", "admin", "details"]
    list_display_links = None
    exclude = ["member"]
    list_filter = ["action", "kind"]
    search_fields = ["username"]
    ordering = ["-pk"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
