"""Suspicious clusters in the admin. Nothing here comes from a trust level or a private rating."""

import re
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.models import LogEntry
from django.contrib.admin.options import get_content_type_for_model
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Case, Count, QuerySet, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from filmtrust.core.errors import RefusedError
from filmtrust.screening import services
from filmtrust.screening.evidence import evidence, pushed_films
from filmtrust.screening.lockstep import Push
from filmtrust.screening.models import Cluster

ACCOUNTS_ON_A_PAGE = 200
NAMED = 30


@admin.register(Cluster)
class ClusterAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["__str__", "status", "accounts", "pushing", "found"]
    list_filter = ["status"]
    actions = None
    show_facets = admin.ShowFacets.NEVER

    def get_queryset(self, request: HttpRequest) -> QuerySet[Cluster]:
        waiting_first = Case(When(status=Cluster.Status.WAITING, then=0), default=1)
        return Cluster.objects.annotate(size=Count("suspects")).order_by(waiting_first, "-size", "-pk")

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_delete_permission = has_add_permission

    def accounts(self, cluster: Any) -> str:
        return f"{cluster.size:,}"

    @admin.display(description="Found (UTC)", ordering="found_at")
    def found(self, cluster: Cluster) -> str:
        return f"{cluster.found_at:%-d %b %Y, %H:%M}"

    def pushing(self, cluster: Cluster) -> str:
        if cluster.is_discreet:
            return "Not shown: friends-only profiles"
        films = "One film" if len(cluster.pushes) == 1 else f"{len(cluster.pushes):,} films"
        return f"{films}, by up to {abs(Push(*cluster.pushes[0]).move):.1f}★"

    def change_view(self, request: Any, object_id: str, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        may_answer = self.has_change_permission(request) and request.user.has_perm("accounts.change_member")
        if not self.has_view_or_change_permission(request) or (request.method == "POST" and not may_answer):
            raise PermissionDenied
        if (cluster := self.get_object(request, object_id)) is None:
            raise Http404
        context = self.admin_site.each_context(request) | {"title": str(cluster), "cluster": cluster}
        if request.method == "POST":
            try:
                if request.POST.get("answer") in ("all", "ticked"):
                    return TemplateResponse(request, "screening/confirm.html", context | _chosen(request, cluster))
                self.message_user(request, _answer(request, cluster))
            except RefusedError as error:
                self.message_user(request, str(error), messages.ERROR)
            return redirect(request.path)
        suspects = cluster.suspects.select_related("member").order_by("member")
        history = LogEntry.objects.filter(content_type=get_content_type_for_model(cluster), object_id=str(cluster.pk))
        context |= {
            "evidence": evidence(cluster),
            "films": pushed_films(cluster),
            "page": Paginator(suspects, ACCOUNTS_ON_A_PAGE).get_page(request.GET.get("page")),
            "may_answer": may_answer,
            "may_suspend": may_answer and cluster.status != Cluster.Status.FINE and _active(cluster).exists(),
            "history": history.select_related("user").order_by("-pk")[:NAMED],
        }
        return TemplateResponse(request, "screening/cluster.html", context)


def _active(cluster: Cluster) -> QuerySet[Any]:
    return cluster.suspects.filter(member__is_active=True).order_by("member")


def _posted_ids(request: HttpRequest) -> set[int]:
    return set(map(int, re.findall(r"\b[0-9]{1,18}\b", " ".join(request.POST.getlist("members")))))


def _chosen(request: HttpRequest, cluster: Cluster) -> dict[str, Any]:
    """The confirmation carries their ids, so that nobody who comes into the cluster meanwhile is suspended unseen."""
    names = dict(_active(cluster).values_list("member", "member__username"))
    ids = sorted(names.keys() & _posted_ids(request) if request.POST["answer"] == "ticked" else names)
    if not ids:
        raise RefusedError("Tick the accounts to suspend.")
    return {"ids": ids, "names": [names[pk] for pk in ids[:NAMED]], "unnamed": len(ids[NAMED:])}


def _answer(request: Any, cluster: Cluster) -> str:
    match request.POST.get("answer"):
        case "suspend":
            return services.suspend(request.user, cluster, _posted_ids(request))
        case "undo":
            return services.reopen(request.user, cluster)
        case "fine":
            return services.mark_fine(request.user, cluster)
    raise RefusedError("Choose what to do.")
